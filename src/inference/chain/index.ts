import type { Core } from '../../../bindings/core';
import { withCore } from '../../../bindings/idle-core';
import { checkOutputCount, decodeRanked, requireOutput } from '../shared/answers';
import { checkProbabilityCount, strideOf } from '../shared/marginals';
import { laidOutLike } from '../shared/table';
import type { InferenceOptions, LaidOutLike, Marginals, Scored, ScoreTable } from '../shared/types';
import { Trellis } from './trellis';

function sumPaths(core: Core, { floats, length, width }: Trellis, beta: number): number {
  core.packet.floats(floats);
  return core.send().sumPaths(length, width, beta);
}

const NO_PATH = 'every output has a score of -Infinity, or breaks the scheme or the constraints';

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
  requireOutput(best, NO_PATH);
  return decodeRanked(paths, length === 0 ? Math.min(wanted, 1) : paths.length / length, (path) => {
    const output: (string | number)[] = [];
    for (const id of path) output.push(labels ? labels[id] : id);
    return { output: output as Label[], score: trellis.score(path) };
  });
}

/** The output with the highest score: the sum of a score from each row and a transition for each step. */
export function viterbi<const Label extends string | number = number>(
  scores: ScoreTable,
  options: InferenceOptions<Label> = {},
): Scored<Label[]> {
  return nBest(scores, 1, options)[0];
}

/** The marginals and the normaliser of p(output) = exp(score − logZ). */
export function forwardBackward<Scores extends ScoreTable>(
  scores: Scores,
  options: InferenceOptions<string> | InferenceOptions<number> = {},
): Marginals<LaidOutLike<Scores>> {
  const trellis = new Trellis(scores, options);
  const { length, width } = trellis;
  if (Array.isArray(scores)) checkProbabilityCount(length, width);
  const { sum, padded } = withCore(trellis.floats.length, (core) => ({
    sum: sumPaths(core, trellis, 1),
    padded: core.floats(),
  }));
  requireOutput(sum, NO_PATH);
  const stride = strideOf(width);
  const marginals = laidOutLike(scores, length, width, (row, id) => padded[row * stride + id]);
  return { marginals, logZ: sum + trellis.shift };
}
