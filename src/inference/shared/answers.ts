// Takes answers from a core that holds the scores of one input.

import type { BaseCore } from '../../../bindings/base-core';
import { InputError, LimitError, optionError } from '../../../bindings/errors';
import { count, describe } from '../../base/values';
import type { Scored } from './types';

/** One call of `nBest` returns no more outputs than this, and no more labels in all. */
const MAX_OUTPUTS = 1_000_000;
const MAX_LABELS = 25_000_000;

const NO_OUTPUT = 'no output of this length obeys the scheme and the constraints';

/** Checks the best score, or the log of the sum, over the outputs that are allowed. */
export function requireOutput(score: number, ifNone = NO_OUTPUT): void {
  if (score === -Infinity) throw new InputError(ifNone);
  if (!Number.isFinite(score))
    throw new InputError('the scores overflow, for a feature is far larger than any in training');
}

/** Checks the `n` of an n-best list. `logCount` gives log Z at β = 0, which counts outputs but for rounding. */
export function checkOutputCount(n: unknown, nodeCount: number, logCount: () => number): number {
  if (typeof n !== 'number' || !(n >= 0 && Math.floor(n) === n))
    throw optionError(`n must be a whole number of outputs, not ${describe(n)}`);
  const limit = Math.max(1, Math.min(MAX_OUTPUTS, Math.floor(MAX_LABELS / nodeCount)));
  if (n <= limit) return n;
  if (!(Math.exp(logCount()) > 1.001 * limit)) return Math.min(n, 2 * limit);
  throw new LimitError(
    `nBest returns at most ${count(limit, 'output')} for an input of this length, and more may exist; ask for no more than that`,
  );
}

/** Decodes `size` outputs that lie end to end, best first. Rounding must not leave their scores out of order. */
export function decodeRanked<Output>(
  encoded: Int32Array,
  size: number,
  decode: (one: Int32Array, rank: number) => Scored<Output>,
): Scored<Output>[] {
  const width = encoded.length / size;
  let ceiling = Infinity;
  return Array.from({ length: size }, (_, rank) => {
    const { output, score } = decode(encoded.subarray(rank * width, (rank + 1) * width), rank);
    ceiling = Math.min(ceiling, score);
    return { output, score: ceiling };
  });
}

export function listBest<Output>(
  core: BaseCore,
  n: unknown,
  nodeCount: number,
  decode: (encoded: Int32Array) => Output,
  logCount = (): number => core.call.marginals(0, false),
): Scored<Output>[] {
  const wanted = checkOutputCount(n, nodeCount, logCount);
  requireOutput(core.call.nBest(wanted));
  const encoded = core.ints().slice();
  core.call.nBestScores();
  const scores = core.doubles();
  return decodeRanked(encoded, scores.length, (one, rank) => ({ output: decode(one), score: scores[rank] }));
}
