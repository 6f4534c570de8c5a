import { GraphMethod } from '../../../bindings/exports';
import type { Definition, Options, Schema, TableShape } from '../contract';
import { areDenseFields } from '../shared/features/dense';
import { biasOption } from '../shared/features/reader';
import { labelsOption } from '../shared/labels/labels';
import { createStructure } from '../structure';
import type { Structure } from '../types';
import { checkInference, GraphCodec } from './codec';
import { edgeDenseOf } from './encoder';
import { graphEvaluator } from './outputs';
import type { Graph, GraphOptions } from './types';

function tables({ bias, directed, associative }: Options, schema: Schema): TableShape[] {
  const { labels, dense } = schema;
  const pairs: Partial<TableShape> = associative
    ? { partners: labels }
    : { previous: labels, isUnordered: !directed };
  return [
    { labels, dense, hasConstant: bias === true },
    { labels, dense: edgeDenseOf(schema), hasConstant: true, ...pairs },
  ];
}

export const graphDefinition: Definition = {
  kind: 'graph',
  options: {
    labels: labelsOption,
    inference: {
      type: 'choice',
      choices: Object.keys(GraphMethod),
      default: 'auto',
      isFree: true,
      help: 'how a graph is labelled',
    },
    directed: { type: 'boolean', default: false, help: 'let [u, v] differ from [v, u]' },
    associative: { type: 'boolean', default: false, help: 'let edges only reward equal labels' },
    bias: biasOption,
  },
  tables,
  latent: ['partial', 'hiddenStates'],
  checkDetails({ details }): void {
    if (!areDenseFields(details?.edgeDense) || Object.keys(details).length > 1)
      throw new Error("its edges' dense vectors are ill-formed, or its schema has unknown details");
  },
  batching: (_, codec) =>
    !codec || codec.findings?.().certificate === 'relaxed' ? 'certificates' : undefined,
  prefersSmallC: true,
  createCodec: (core, options, schema) => new GraphCodec(core, options, schema),
  createEvaluator: graphEvaluator,
};

/** A label for each node of a graph, where the labels at the two ends of an edge bear on each other. */
export function graph<const Label extends string = string>(
  options: GraphOptions<Label> = {},
): Structure<Graph<Label>> {
  const structure = createStructure<Graph<Label>>(graphDefinition, options);
  checkInference(structure.options);
  return structure;
}
