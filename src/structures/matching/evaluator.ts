import { Role } from '../../../bindings/exports';
import type { ItemId, Pair } from '../../inference/matching/pairs';
import type { Evaluator } from '../contract';
import { share } from '../shared/labels/measures';
import { LABEL } from './predict';
import { checkTruth, roleOf } from './roles';
import type { MatchingEvaluation } from './types';

/** The role of each true pair, by its left and then its right id. */
function rolesOf(truth: readonly Pair[]): Map<ItemId, Map<ItemId, number>> {
  const roles = new Map<ItemId, Map<ItemId, number>>();
  for (const pair of truth) {
    const row = roles.get(pair[0]) ?? new Map<ItemId, number>();
    roles.set(pair[0], row.set(pair[1], Math.max(row.get(pair[1]) ?? Role.wrong, roleOf(pair))));
  }
  return roles;
}

/** How many pairs have each role. */
const noPairs = (): number[] => [0, 0, 0];

export function createEvaluator(): Evaluator<MatchingEvaluation> {
  const [truths, candidates, predictions] = [noPairs(), noPairs(), noPairs()];
  let examples = 0;
  return {
    add(output: unknown, prediction: unknown, allowed?: unknown, input?: unknown): void {
      const pinned = (allowed ?? []) as readonly Pair[];
      const [lefts, rights] = [0, 1].map((side) => new Set(pinned.map((pair) => pair[side])));
      const isScored = (pair: Pair): boolean => !lefts.has(pair[0]) && !rights.has(pair[1]);
      const roles = rolesOf(checkTruth(output).filter(isScored));
      const tally = (pairs: readonly Pair[], counts: number[]): void => {
        for (const pair of pairs)
          if (isScored(pair)) counts[roles.get(pair[0])?.get(pair[1]) ?? Role.wrong]++;
      };
      examples++;
      for (const row of roles.values()) for (const role of row.values()) truths[role]++;
      tally((input as { pairs: readonly Pair[] }).pairs, candidates);
      tally(prediction as readonly Pair[], predictions);
    },
    result(): MatchingEvaluation {
      const [spurious, optional, correct] = predictions;
      const support = truths[Role.required];
      const predicted = spurious + optional + correct;
      const scores = {
        precision: share(correct + optional, predicted),
        recall: share(correct, support),
        f1: share(2 * correct + optional, support + predicted),
      };
      return {
        examples,
        accuracy: share(correct + candidates[Role.wrong] - spurious, support + candidates[Role.wrong]),
        unit: 'pair',
        ...scores,
        missingPairs: support - candidates[Role.required],
        perLabel: [{ label: LABEL, ...scores, support, predicted, correct }],
      };
    },
  };
}
