import { isPinned } from '../../inference/shared/choices';
import { speller } from '../../text/spellings';
import type { Evaluator, Options, Schema } from '../contract';
import { checkChoice } from '../shared/labels/labels';
import { share, Tally } from '../shared/labels/measures';
import { readOutput } from './outputs';
import type { GraphEvaluation } from './types';

export function graphEvaluator(schema: Schema, options: Options = {}): Evaluator {
  // Indices are into the labels as declared, which may spell one label in two ways.
  const labels = ((options.labels ?? schema.labels) as string[]).map(speller(schema.labels));
  const tally = new Tally();
  let [examples, nodes, right] = [0, 0, 0];
  return {
    add(output: unknown, prediction: unknown, allowed?: unknown): void {
      const guess = prediction as string[];
      const truth = readOutput(output, guess.length, labels);
      examples++;
      for (let node = 0; node < guess.length; node++) {
        const choice = checkChoice(truth[node], node);
        if (choice === null || (Array.isArray(allowed) && isPinned(allowed[node]))) continue;
        nodes++;
        if (tally.addChoice(choice, guess[node])) right++;
      }
    },
    result: (): GraphEvaluation => ({ examples, nodes, accuracy: share(right, nodes), ...tally.result() }),
  };
}
