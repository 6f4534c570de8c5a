import { packet } from '../../io';
import { examples, predictor } from '../../predict/predictor';
import { ChainDecoder } from './decoder';

export function setChain(labels: i32): void {
  predictor.decoder = new ChainDecoder(examples, labels, true);
}

/** One label for one node: a chain of length 1, which needs no table of transitions. */
export function setMulticlass(labels: i32): void {
  predictor.decoder = new ChainDecoder(examples, labels, false);
}

/** One pass under p ∝ exp(β·score), for the calls of `spanProbability` that follow. Returns log Z. */
export function prepareSpans(beta: f32): f64 {
  const marginals = predictor.marginals.resize(predictor.scores.length);
  return changetype<ChainDecoder>(predictor.decoder).prepareSpans(0, predictor.temper(beta), marginals);
}

/** Reads limits on the labels of neighbouring positions, and returns the probability that they hold. */
export function spanProbability(): f64 {
  return changetype<ChainDecoder>(predictor.decoder).spanProbability(predictor.marginals.data, packet);
}
