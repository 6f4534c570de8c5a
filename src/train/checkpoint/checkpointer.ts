// Saves a run between passes, and takes it up again.

import { readModelFile, writeModelFile } from '../../model/file/container';
import type { Engine } from '../loop/engine';
import type { Monitor } from '../loop/monitor';
import type { LoopState } from '../loop/passes';
import type { Checkpoint } from '../options/options';
import { type CheckpointFile, readCheckpointFile, writeCheckpointFile } from './file';
import { type Fingerprint, requireSameRun } from './fingerprint';

/** Training goes on for so many times as long as the last write took, before the next. */
const WORK_PER_WRITE = 50;

interface Head {
  readonly fingerprint: Fingerprint;
  readonly state: LoopState;
  /** Whether the last block is the best model so far. */
  readonly hasBest: boolean;
}

export type SavedRun = CheckpointFile<Head>;

export const readCheckpoint = async (checkpoint: Checkpoint): Promise<SavedRun | undefined> =>
  readCheckpointFile<Head>(await checkpoint.read());

export class Checkpointer {
  #dueAt = 0;

  /** `monitor` is given if its best model is to be kept. */
  constructor(
    private readonly checkpoint: Checkpoint,
    private readonly fingerprint: Fingerprint,
    private readonly engine: Engine,
    private readonly monitor: Monitor | undefined,
  ) {}

  async resume({ head, blocks }: SavedRun): Promise<LoopState> {
    requireSameRun(head.fingerprint, this.fingerprint);
    const { definition } = this.fingerprint.structure;
    if (head.hasBest) this.monitor?.score(readModelFile(blocks.at(-1), () => definition));
    await this.engine.restore(head.hasBest ? blocks.slice(0, -1) : blocks);
    return head.state;
  }

  async save(state: LoopState, isEnding: boolean): Promise<void> {
    const start = performance.now();
    if (!isEnding && start < this.#dueAt) return;
    const blocks = this.engine.save();
    const best = this.monitor?.best;
    const head = { fingerprint: this.fingerprint, state, hasBest: best !== undefined };
    await this.checkpoint.write(
      writeCheckpointFile<Head>({ head, blocks: best ? [...blocks, writeModelFile(best)] : blocks }),
    );
    const end = performance.now();
    this.#dueAt = end + WORK_PER_WRITE * (end - start);
  }
}
