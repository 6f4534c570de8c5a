// Saves a run between passes, and takes it up again.

import { optionError } from '../../../bindings/errors';
import { holdsCode } from '../../base/option-specs';
import { describe } from '../../base/values';
import { readModelFile, writeModelFile } from '../../model/file/container';
import { type CheckedStructure, definitions } from '../../structures/kinds';
import type { Engine } from '../loop/engine';
import type { Bookmark, Keeper } from '../loop/passes';
import type { Validation } from '../loop/validation';
import type { Checkpoint } from '../options/options';
import type { Settings } from '../options/settings';
import { type CheckpointFile, readCheckpointFile, writeCheckpointFile } from './file';
import { type Fingerprint, requireSameRun } from './fingerprint';

/** Training goes on for so many times as long as the last write took, before the next. */
const WORK_PER_WRITE = 50;

interface Head {
  readonly fingerprint: Fingerprint;
  readonly bookmark: Bookmark;
  /** Whether the last block is the best model so far. */
  readonly hasBest: boolean;
}

export type SavedRun = CheckpointFile<Head>;

/** Checks the option `checkpoint`, and that this run can be saved as far as `settings` tell. */
export function checkCheckpoint(
  checkpoint: unknown,
  { kind }: CheckedStructure,
  settings: Settings,
): Checkpoint {
  const { read, write } = Object(checkpoint);
  if (typeof read !== 'function' || typeof write !== 'function')
    throw optionError(`checkpoint must have the functions read and write, not be ${describe(checkpoint)}`);
  const { learner, partial, hiddenStates = 1 } = settings;
  const obstacles: [boolean, string][] = [
    [
      holdsCode(definitions[kind].options),
      `${kind}(), whose features turn up as it trains; leave out checkpoint`,
    ],
    [learner === 'perceptron', 'the learner perceptron; use m3n'],
    [partial === true || hiddenStates > 1, 'the guesses of partial or hiddenStates; leave out checkpoint'],
  ];
  const found = obstacles.find(([applies]) => applies);
  if (found) throw optionError(`a checkpoint cannot hold ${found[1]}`);
  return checkpoint as Checkpoint;
}

export const readCheckpoint = async (checkpoint: Checkpoint): Promise<SavedRun | undefined> =>
  readCheckpointFile<Head>(await checkpoint.read());

export class Checkpointer implements Keeper {
  #dueAt = 0;

  /** `validation` is given if its best model is to be kept. */
  constructor(
    private readonly checkpoint: Checkpoint,
    private readonly fingerprint: Fingerprint,
    private readonly engine: Engine,
    private readonly validation: Validation | undefined,
  ) {}

  async resume({ head, blocks }: SavedRun): Promise<Bookmark> {
    requireSameRun(head.fingerprint, this.fingerprint);
    if (head.hasBest) this.validation?.score(readModelFile(blocks.at(-1)));
    await this.engine.restore(head.hasBest ? blocks.slice(0, -1) : blocks);
    return head.bookmark;
  }

  async keep(bookmark: Bookmark, isEnding: boolean): Promise<void> {
    const start = performance.now();
    if (!isEnding && start < this.#dueAt) return;
    const blocks = this.engine.save();
    const best = this.validation?.best;
    const head = { fingerprint: this.fingerprint, bookmark, hasBest: best !== undefined };
    await this.checkpoint.write(
      writeCheckpointFile<Head>({ head, blocks: best ? [...blocks, writeModelFile(best)] : blocks }),
    );
    const end = performance.now();
    this.#dueAt = end + WORK_PER_WRITE * (end - start);
  }
}
