import type { Evaluator, Schema } from '../contract';
import { share, Tally } from '../shared/labels/measures';
import { checkLabelSet, readListed } from './sets';
import type { MultilabelEvaluation } from './types';

/** A decision is one label of one example. A true label that the model lacks is one more, and is missed. */
export function createEvaluator({ labels }: Schema): Evaluator<MultilabelEvaluation> {
  const known = new Set(labels);
  const tally = new Tally();
  let [examples, matches, decisions, mistakes] = [0, 0, 0, 0];
  return {
    add(output: unknown, prediction: unknown, allowed?: unknown): void {
      const open = readListed(allowed, 'allowed');
      const truth = [...checkLabelSet(output)].filter((label) => open?.has(label) ?? true);
      const guess = new Set(prediction as string[]);
      const found = truth.filter((label) => guess.has(label));
      for (const label of truth) tally.of(label).support++;
      for (const label of guess) tally.of(label).predicted++;
      for (const label of found) tally.of(label).correct++;
      const wrong = truth.length + guess.size - 2 * found.length;
      examples++;
      matches += Number(wrong === 0);
      decisions += (open ?? known).size + truth.filter((label) => !known.has(label)).length;
      mistakes += wrong;
    },
    result: (): MultilabelEvaluation => ({
      examples,
      accuracy: share(decisions - mistakes, decisions),
      exactMatch: share(matches, examples),
      ...tally.result(),
    }),
  };
}
