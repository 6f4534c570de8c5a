// What a true output says of each pair.

import { InputError } from '../../../bindings/errors';
import { Role } from '../../../bindings/exports';
import { describe } from '../../base/values';
import { checkPairs, type Pair, showPair } from '../../inference/matching/pairs';

export function checkTruth(output: unknown): readonly Pair[] {
  const pairs = checkPairs(output, 'output', "'optional'?");
  for (const pair of pairs) {
    if (pair[2] === undefined || pair[2] === 'optional') continue;
    throw new InputError(
      `only 'optional' may follow the ids of the true pair ${showPair(pair)}, not ${describe(pair[2])}`,
    );
  }
  return pairs;
}

export const roleOf = (pair: Pair): number => (pair[2] === 'optional' ? Role.optional : Role.required);
