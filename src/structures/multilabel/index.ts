import type { Definition, Options, Schema, TableShape } from '../contract';
import { biasOption } from '../shared/features/reader';
import { labelsOption } from '../shared/labels/labels';
import { textOption } from '../shared/prose';
import { createStructure } from '../structure';
import type { Structure } from '../types';
import { MultilabelCodec } from './codec';
import { checkDetails, type Edge, edgesOf } from './edges';
import { createEvaluator } from './evaluator';
import type { Multilabel, MultilabelOptions } from './types';

const hasEdges = ({ edges = 'none' }: Options): boolean => edges !== 'none';

function tables(options: Options, schema: Schema): TableShape[] {
  const { labels, dense } = schema;
  const own = { labels, dense, hasConstant: options.bias === true };
  if (!hasEdges(options)) return [own];
  const edges = edgesOf(options, schema);
  // A table needs a column even if a single label leaves it no edge.
  const columns: readonly Edge[] = edges.length > 0 ? edges : [[0, 0]];
  const [partners, seconds] = [0, 1].map((side) => columns.map((ends) => labels[ends[side]]));
  return [own, { labels: seconds, partners, dense: [], hasConstant: edges.length > 0 }];
}

export const multilabelDefinition: Definition = {
  kind: 'multilabel',
  options: {
    edges: {
      type: 'choice',
      choices: ['none', 'tree', 'all'],
      default: 'none',
      help: 'which pairs of labels have a weight for occurring together',
    },
    labels: labelsOption,
    bias: biasOption,
    text: textOption,
  },
  tables,
  lacks: (options) => ({
    pacBayes: 'its terms count one label for each node; judge the model with evaluate on held-out examples',
    ...(hasEdges(options) && {
      nBest: "only edges: 'none' ranks sets; use marginals, or score the sets in question",
    }),
  }),
  checkDetails,
  createCodec: (core, options, schema) => new MultilabelCodec(core, options, schema),
  createEvaluator,
};

/** Any number of labels for each input, none included. The loss counts the labels that are missed or spurious. */
export function multilabel<const Label extends string = string>(
  options: MultilabelOptions<Label> = {},
): Structure<Multilabel<Label>> {
  return createStructure(multilabelDefinition, options);
}
