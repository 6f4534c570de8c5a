import type { Core } from '../../../bindings/core';
import { InputError } from '../../../bindings/errors';
import { withCore } from '../../../bindings/idle-core';
import { checkKeys } from '../../base/checks';
import { checkOptions, type OptionSpecs } from '../../base/option-specs';
import { count } from '../../base/values';
import { checkOutputCount, decodeRanked, requireOutput } from '../shared/answers';
import { laidOutLike, Table } from '../shared/table';
import type { LaidOutLike, Marginals, Scored, ScoreTable } from '../shared/types';
import { checkLength, readHeadChoices, refuseRanking, type TreeConstraints } from './heads';

/** Which trees `bestTree`, `nBestTrees` and `treeMarginals` consider. */
export interface TreeOptions extends TreeConstraints {
  /** Allows only trees whose arcs do not cross. The default is false. */
  readonly projective?: boolean;
}

const shapeSpecs: OptionSpecs = { projective: { type: 'boolean', default: false, help: '' } };

/** A user's arc scores and options, checked, and laid out as assembly/inference/trees/exports.ts reads them. */
class ArcScores {
  readonly length: number;
  readonly isProjective: boolean;
  /** What every tree scores less here, since each word's best score is taken off its row. */
  readonly shift: number = 0;
  readonly table: Table;
  readonly #values: Float64Array;

  constructor(scores: unknown, options: unknown) {
    const { projective, allowed } = checkKeys(options, ['projective', 'allowed'], 'the options');
    this.isProjective = checkOptions({ projective }, shapeSpecs).projective as boolean;
    this.table = new Table(scores, 'scores');
    const { rows: length, columns = 1 } = this.table;
    checkLength(length);
    if (columns !== length + 1) {
      throw new InputError(
        `scores must have a row for each word, and a column for the root and for each word, not ${count(length, 'row')} and ${count(columns, 'column')}`,
      );
    }
    this.length = length;
    this.#values = new Float64Array(columns * columns);
    const choices = new Map(readHeadChoices(allowed, length, 'allowed'));
    for (let position = 0; position < length; position++) {
      const row = this.#values.subarray((position + 1) * columns, (position + 2) * columns);
      this.table.readRow(position, row);
      const heads = choices.has(position) && new Set(choices.get(position));
      for (let head = 0; head < columns; head++)
        if (head === position + 1 || (heads && !heads.has(head))) row[head] = -Infinity;
      const top = Math.max(...row);
      for (let head = 0; top > -Infinity && head < columns; head++) row[head] -= top;
      this.shift += top;
    }
  }

  /** Runs `work` on a core that has been sent the scores. `extraWords` is what else the job takes. */
  send<Result>(extraWords: number, work: (core: Core) => Result): Result {
    return withCore(10 * this.#values.length + extraWords, (core) => {
      core.onRefusal = refuseRanking;
      core.packet.bytes(new Uint8Array(this.#values.buffer));
      core.send();
      return work(core);
    });
  }
}

const NO_TREE = 'every tree with one root has a score of -Infinity, or breaks the constraints';

/** The heads of the `n` trees with the highest scores, best first, or of all if there are fewer. */
export function nBestTrees(scores: ScoreTable, n: number, options: TreeOptions = {}): Scored<number[]>[] {
  const arcs = new ArcScores(scores, options);
  const { length, isProjective, table } = arcs;
  const wanted = checkOutputCount(n, length, () => {
    const flat = Array.from({ length }, (_, position) =>
      Array.from({ length: length + 1 }, (_, head) => (table.at(position, head) > -Infinity ? 0 : -Infinity)),
    );
    return treeMarginals(flat, options).logZ;
  });
  const { best, trees } = arcs.send(8 * wanted * length, (core) => ({
    best: core.call.bestTrees(length, isProjective, wanted),
    trees: core.ints(),
  }));
  requireOutput(best, NO_TREE);
  return decodeRanked(trees, length === 0 ? Math.min(wanted, 1) : trees.length / length, (heads) => ({
    output: Array.from(heads),
    score: heads.reduce((total, head, position) => total + table.at(position, head), 0),
  }));
}

/**
 * The heads of the tree with the highest score, in which exactly one word hangs from the root. `scores` has a row
 * for each word, and a column for each head: 0 for the root, and then the words from 1.
 */
export function bestTree(scores: ScoreTable, options: TreeOptions = {}): Scored<number[]> {
  return nBestTrees(scores, 1, options)[0];
}

/** The probability of each arc, and the normaliser of p(tree) = exp(score − logZ). */
export function treeMarginals<Scores extends ScoreTable>(
  scores: Scores,
  options: TreeOptions = {},
): Marginals<LaidOutLike<Scores>> {
  const arcs = new ArcScores(scores, options);
  const { length, isProjective } = arcs;
  const columns = length + 1;
  const { sum, all } = arcs.send(0, (core) => ({
    sum: core.call.sumTrees(length, isProjective),
    all: core.doubles(),
  }));
  requireOutput(sum, NO_TREE);
  const marginals = laidOutLike(scores, length, columns, (row, head) => all[(row + 1) * columns + head]);
  return { marginals, logZ: sum + arcs.shift };
}
