import { InputError } from '../../../bindings/errors';
import { isPinned } from '../../inference/shared/choices';
import type { Evaluator } from '../contract';
import { share, Tally } from '../shared/labels/measures';
import { admits, checkKnownTree } from './true-trees';
import type { Dependencies, DependencyEvaluation } from './types';

export function dependencyEvaluator(): Evaluator {
  const tally = new Tally();
  let [examples, scoredExamples, rightExamples, tokens, attached, labelled, right] = [0, 0, 0, 0, 0, 0, 0];
  let lacksLabels = false;
  return {
    add(output: unknown, prediction: unknown, allowed?: unknown): void {
      const guess = prediction as Dependencies;
      const truth = checkKnownTree(output, guess.heads.length);
      lacksLabels ||= Boolean(guess.labels?.length) && !truth.labels;
      let isFaultless = true;
      for (const [position, head] of truth.heads.entries()) {
        if (head === null || (Array.isArray(allowed) && isPinned(allowed[position]))) continue;
        const isAttached = admits(head, guess.heads[position]);
        const [choice, label] = [truth.labels?.[position] ?? null, guess.labels?.[position]];
        const isNamed = label === undefined || admits(choice, label);
        isFaultless &&= isAttached && isNamed;
        tokens++;
        attached += Number(isAttached);
        if (label !== undefined && choice === null) continue;
        labelled++;
        right += Number(isAttached && isNamed);
        if (label === undefined) continue;
        tally.of(isNamed ? label : ([choice].flat()[0] as string)).support++;
        tally.of(label).predicted++;
        tally.of(label).correct += Number(isAttached && isNamed);
      }
      examples++;
      if (truth.heads.length > 0 && truth.heads.every((head) => head === null)) return;
      scoredExamples++;
      rightExamples += Number(isFaultless);
    },
    result(): DependencyEvaluation {
      if (lacksLabels && labelled === 0)
        throw new InputError(
          'the outputs have no labels, and the model predicts relations; for uas alone, give null for each or use --partial',
        );
      const las = share(right, labelled);
      return {
        ...{ examples, tokens, uas: share(attached, tokens), las, accuracy: las },
        sequenceAccuracy: share(rightExamples, scoredExamples),
        exactMatch: share(rightExamples, scoredExamples),

        ...{ precision: las, recall: las, f1: las, perLabel: tally.result().perLabel },
      };
    },
  };
}
