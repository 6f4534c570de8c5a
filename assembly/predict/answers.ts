// Answers questions about the one example in the store.

import { answer, figures, integers, packet } from '../io';
import { examples, predictor } from './predictor';

export function setRules(): void {
  predictor.decoder.readRules(packet);
}

/** Scores the example's parts for the calls that follow. */
export function scoreExample(obeysRules: bool): void {
  examples.layOut();
  predictor.score(0, obeysRules);
}

/** Reads constraints, which the calls that follow obey. */
export function constrain(): void {
  predictor.decoder.constrain(0, predictor.scores.data, packet);
}

/** The result is the marginals of `Predictor.expect`. Constraints read here hold for this call alone. */
export function marginals(beta: f32, readsConstraints: bool): f64 {
  const logZ = predictor.expect(0, beta, readsConstraints, predictor.marginals);
  answer<f32>(predictor.marginals);
  return logZ;
}

/** The result is up to `n` best outputs, end to end; the best score is returned. */
export function nBest(n: i32): f64 {
  const best = predictor.decoder.nBest(0, predictor.scores.data, n, integers, figures);
  answer<i32>(integers);
  return best;
}

/** The result is the score of each output of the last `nBest`. */
export function nBestScores(): void {
  answer<f64>(figures);
}

/** The result is the best output; its score is returned. */
export function decode(): f64 {
  const score = predictor.decoder.decode(0, predictor.scores.data, integers);
  answer<i32>(integers);
  return score;
}
