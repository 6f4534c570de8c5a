import type { Core } from '../../../bindings/core';
import type { Ability, Definition, Options, Schema, TrainingCodec } from '../contract';
import { labelsOption } from '../shared/labels/labels';
import { createStructure } from '../structure';
import type { Structure } from '../types';
import { firstOrderFeatures } from './built-in-features';
import { DependencyCodec } from './codec';
import { checkDetails, dependencyTables, detailsOf } from './details';
import { dependencyEvaluator } from './evaluator';
import { PRUNER_TRAINING, PrunerCodec } from './pruner';
import { SecondOrderCodec } from './second-order';
import type { DependencyTree, DependencyTreeOptions } from './types';

const LACKS: Partial<Record<Ability, string>> = {
  kernel: 'a kernel on every candidate arc is too slow, and the built-in features are conjunctions already',
  costs: 'a wrong head always costs 1 and a wrong relation 0.5; an example may have a weight',
  polytope: 'the polytope of trees is not built in; leave solver out',
  attributes: 'they belong to arcs, not to words; explain lists those of the predicted tree',
  pacBayes: 'its figures count the outputs of a labelling, not of a tree',
};

const SECOND_ORDER_LACKS: Partial<Record<Ability, string>> = {
  ...LACKS,
  marginals: 'a sum over trees with siblings and grandparents is intractable; use order: 1',
  nBest: 'ranking trees with siblings and grandparents is intractable; use order: 1',
};

export const dependencyTreeDefinition: Definition = {
  kind: 'dependencyTree',
  options: {
    labels: labelsOption,
    projective: { type: 'boolean', default: false, help: 'allow only trees whose arcs do not cross' },
    order: { type: 'integer', min: 1, max: 2, default: 1, help: '2 also scores siblings and grandparents' },
  },
  tables: dependencyTables,
  lacks: ({ order }) => (order === 2 ? SECOND_ORDER_LACKS : LACKS),
  pretraining: (options) =>
    options.order === 2
      ? { options: { ...options, order: 1, isPruner: true }, training: PRUNER_TRAINING }
      : undefined,
  batching: ({ order }) => (order === 2 ? 'all' : undefined),
  latent: ['partial'],
  checkDetails,
  createCodec(core: Core, options: Options, schema: Schema | null): TrainingCodec {
    if (options.isPruner) return new PrunerCodec(core, options, schema);
    if (options.order === 2) return new SecondOrderCodec(core, options, schema);
    return new DependencyCodec(core, options, schema, firstOrderFeatures);
  },
  createEvaluator: dependencyEvaluator,
  labelsOf: (schema) => (detailsOf(schema).hasRelations ? [...schema.labels] : []),
};

/** A head for each word, and its relation if the examples have those. Exactly one word hangs from the root. */
export function dependencyTree<const Label extends string = string, const Order extends 1 | 2 = 1>(
  options: DependencyTreeOptions<Label, Order> = {},
): Structure<DependencyTree<Label, Order>> {
  return createStructure(dependencyTreeDefinition, options);
}
