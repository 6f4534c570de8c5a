import type { ItemId } from '../../inference/matching/pairs';
import { createStructure } from '../structure';
import type { Structure } from '../types';
import { matchingDefinition } from './train';
import type { Matching, MatchingOptions } from './types';

export type * from './types';

/**
 * Chooses among candidate pairs of a left and a right item, so that no item is in two. Items may stay unmatched.
 * The type arguments narrow the ids that a model returns, and are taken on trust.
 */
export function matching<Left extends ItemId = ItemId, Right extends ItemId = Left>(
  options: MatchingOptions = {},
): Structure<Matching<Left, Right>> {
  return createStructure(matchingDefinition, options);
}
