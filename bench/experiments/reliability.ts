// How well the probabilities of tokens' labels match how often they are right.
import type { Sequence } from '../data/sets';
import { range } from './sampling';
import { mean } from './statistics';

const BINS = 10;

export interface Reliability {
  error: number;
  /** The mean distance between a bin's confidence and its accuracy, weighted by its tokens. */
  calibrationError: number;
  /** In nats per token. */
  logLoss: number;
  /** The bins of equal width that hold a token. */
  bins: { confidence: number; accuracy: number; tokens: number }[];
}

/** A token's confidence is the probability of its likeliest label. */
export function measureReliability<Item>(
  test: readonly Sequence<Item>[],
  marginals: (input: Item[]) => Record<string, number>[],
): Reliability {
  const tokens = test.flatMap(({ input, output }) =>
    marginals(input).map((probabilities, position) => {
      const confidence = Math.max(...Object.values(probabilities));
      const truth = probabilities[output[position]];
      if (!(truth > 0)) throw new Error(`The true label ${output[position]} has no probability.`);
      return { confidence, right: Number(truth === confidence), loss: -Math.log(truth) };
    }),
  );
  const bins = range(BINS)
    .map((bin) =>
      tokens.filter(({ confidence }) => Math.min(BINS - 1, Math.floor(BINS * confidence)) === bin),
    )
    .filter((members) => members.length > 0)
    .map((members) => ({
      confidence: mean(members.map(({ confidence }) => confidence)),
      accuracy: mean(members.map(({ right }) => right)),
      tokens: members.length,
    }));
  const distance = bins.reduce((sum, bin) => sum + bin.tokens * Math.abs(bin.confidence - bin.accuracy), 0);
  return {
    error: 1 - mean(tokens.map(({ right }) => right)),
    calibrationError: distance / tokens.length,
    logLoss: mean(tokens.map(({ loss }) => loss)),
    bins,
  };
}
