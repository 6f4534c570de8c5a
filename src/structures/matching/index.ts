import type { ItemId } from '../../inference/matching/pairs';
import type { Definition } from '../contract';
import { biasOption } from '../shared/features/reader';
import { createStructure } from '../structure';
import type { Structure } from '../types';
import { MatchingCodec } from './codec';
import { createEvaluator, LABEL } from './evaluator';
import type { Matching, MatchingOptions } from './types';

export type { ItemId, MatchingConstraints } from '../../inference/matching/pairs';
export type * from './types';

export const matchingDefinition: Definition = {
  kind: 'matching',
  options: {
    missingPairs: {
      isFree: true,
      type: 'choice',
      choices: ['error', 'skip'],
      default: 'error',
      help: 'what training does with a true pair that is not a candidate',
    },
    bias: biasOption,
  },
  tables: (options, { dense }) => [{ labels: [LABEL], dense, hasConstant: options.bias === true }],
  lacks: () => ({
    marginals:
      'the sum over all matchings is intractable; train m3n or maxendnet with another solver than eg, ' +
      'and rank pairs by their scores from explain',
    pacBayes:
      'its figures count wrong labels, which a matching does not have; use evaluate on held-out examples',
  }),
  checkDetails({ labels, details }): void {
    if (labels.length !== 1 || labels[0] !== LABEL || details !== undefined)
      throw new Error('its schema is not that of a matching');
  },
  prefersSmallC: true,
  createCodec: (core, options, schema) => new MatchingCodec(core, options, schema),
  createEvaluator,
};

/**
 * Chooses among candidate pairs of a left and a right item, so that no item is in two. Items may stay unmatched.
 * The type arguments narrow the ids that a model returns, and are taken on trust.
 */
export function matching<Left extends ItemId = ItemId, Right extends ItemId = Left>(
  options: MatchingOptions = {},
): Structure<Matching<Left, Right>> {
  return createStructure(matchingDefinition, options);
}
