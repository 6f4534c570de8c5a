import { InputError } from '../../../bindings/errors';
import type { Evaluator } from '../definition';
import { share, Tally } from '../measures';
import { checkTree } from './heads';
import type { Dependencies, DependencyEvaluation } from './types';

const isPinned = (choice: unknown): boolean =>
  typeof choice === 'number' || (Array.isArray(choice) && new Set(choice).size === 1);

export function dependencyEvaluator(): Evaluator {
  const tally = new Tally();
  let [examples, rightExamples, tokens, attached, right] = [0, 0, 0, 0, 0];
  return {
    add(output: unknown, prediction: unknown, allowed?: unknown): void {
      const guess = prediction as Dependencies;
      const truth = checkTree(output, guess.heads.length);
      if (guess.labels?.length && !truth.labels)
        throw new InputError('the output has no labels, and the model predicts relations');
      const mistakes = tokens - right;
      for (const [position, head] of truth.heads.entries()) {
        if (Array.isArray(allowed) && isPinned(allowed[position])) continue;
        const isAttached = head === guess.heads[position];
        const isRight = isAttached && (!guess.labels || guess.labels[position] === truth.labels?.[position]);
        tokens++;
        attached += Number(isAttached);
        right += Number(isRight);
        if (!guess.labels || !truth.labels) continue;
        tally.of(truth.labels[position]).support++;
        tally.of(guess.labels[position]).predicted++;
        tally.of(guess.labels[position]).correct += Number(isRight);
      }
      examples++;
      rightExamples += Number(tokens - right === mistakes);
    },
    result(): DependencyEvaluation {
      const las = share(right, tokens);
      return {
        ...{ examples, tokens, uas: share(attached, tokens), las, accuracy: las },
        sequenceAccuracy: share(rightExamples, examples),
        ...{ precision: las, recall: las, f1: las, perLabel: tally.result().perLabel },
      };
    },
  };
}
