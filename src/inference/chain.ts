import type { Core } from '../../bindings/core';
import { InputError } from '../../bindings/errors';
import { withCore } from '../../bindings/idle-core';
import { checkOutputCount, requireOutput } from '../model/answers';
import { checkProbabilityCount, strideOf } from '../structures/shared/labels/marginals';
import type { Scored } from '../structures/types';
import { laidOutLike } from './table';
import { Trellis } from './trellis';
import type { InferenceOptions, Marginals, Matrix, ScoreTable } from './types';

function sumPaths(core: Core, { floats, length, width }: Trellis, beta: number): number {
  core.packet.floats(floats);
  return core.send().sumPaths(length, width, beta);
}

function requirePath(score: number): void {
  if (score === -Infinity)
    throw new InputError('every output has a score of -Infinity, or breaks the scheme or the constraints');
  requireOutput(score);
}

/** The `n` outputs with the highest scores, best first, or all if there are fewer. */
export function nBest<const Label extends string | number = number>(
  scores: ScoreTable,
  n: number,
  options: InferenceOptions<Label> = {},
): Scored<Label[]>[] {
  const trellis = new Trellis(scores, options);
  const { floats, length, width, labels } = trellis;
  const wanted = checkOutputCount(n, length, () =>
    withCore(floats.length, (core) => sumPaths(core, trellis, 0)),
  );
  // A path takes its labels and about 16 words of bookkeeping.
  const { best, paths } = withCore(floats.length + wanted * (length + 16), (core) => {
    core.packet.floats(floats);
    return { best: core.send().bestPaths(length, width, wanted), paths: core.ints() };
  });
  requirePath(best);
  let score = Infinity;
  return Array.from({ length: length === 0 ? Math.min(wanted, 1) : paths.length / length }, (_, rank) => {
    const path = paths.subarray(rank * length, (rank + 1) * length);
    const output: (string | number)[] = [];
    for (const id of path) output.push(labels ? labels[id] : id);
    // The search rounds to f32, which must not leave the scores out of order.
    score = Math.min(score, trellis.score(path));
    return { output: output as Label[], score };
  });
}

/** The output with the highest score: the sum of a score from each row and a transition for each step. */
export function viterbi<const Label extends string | number = number>(
  scores: ScoreTable,
  options: InferenceOptions<Label> = {},
): Scored<Label[]> {
  return nBest(scores, 1, options)[0];
}

/** The options, whether labels are names or indices. */
type AnyOptions = InferenceOptions<string> | InferenceOptions<number>;

/** The marginals and the normaliser of p(output) = exp(score − logZ). */
export function forwardBackward(scores: Matrix, options?: AnyOptions): Marginals<Matrix<Float32Array>>;
/** For an array of rows, the marginals are an array of rows too. */
export function forwardBackward(
  scores: readonly ArrayLike<number>[],
  options?: AnyOptions,
): Marginals<number[][]>;
/** For scores in either layout. */
export function forwardBackward(
  scores: ScoreTable,
  options?: AnyOptions,
): Marginals<number[][] | Matrix<Float32Array>>;
export function forwardBackward(scores: ScoreTable, options: AnyOptions = {}): Marginals<ScoreTable> {
  const trellis = new Trellis(scores, options);
  const { length, width } = trellis;
  if (Array.isArray(scores)) checkProbabilityCount(length, width);
  const { sum, padded } = withCore(trellis.floats.length, (core) => ({
    sum: sumPaths(core, trellis, 1),
    padded: core.floats(),
  }));
  requirePath(sum);
  const stride = strideOf(width);
  const marginals = laidOutLike(scores, length, width, (row, id) => padded[row * stride + id]);
  return { marginals, logZ: sum + trellis.shift };
}
