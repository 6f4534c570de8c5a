import { MAX_WORDS } from '../../inference/chart/rules';
import { templatesOption } from '../../text/templates';
import type { Definition, Options, Schema, TableShape } from '../contract';
import { labelsOption } from '../shared/labels/labels';
import { createStructure } from '../structure';
import type { Structure } from '../types';
import { GrammarCodec } from './codec';
import { WORD_ROLES } from './explain';
import { treeEvaluator } from './measures';
import { checkDetails, detailsOf, showProduction } from './productions';
import { Symbols } from './symbols';
import { checkWordTemplates, spanAttributeName } from './templates';
import type { Grammar, GrammarOptions } from './types';

function tables(_: Options, schema: Schema): TableShape[] {
  const { productions } = detailsOf(schema);
  const labels = new Symbols(productions).columns.map(({ label, repeat }) =>
    repeat === 0 ? schema.labels[label] : `${schema.labels[label]} (${repeat + 1})`,
  );
  return [
    { labels, previous: WORD_ROLES, lineKey: 'role', dense: schema.dense, hasConstant: false },
    {
      labels: productions.map((production) => showProduction(production, schema.labels)),
      dense: [],
      hasConstant: true,
    },
    { labels, dense: [], hasConstant: false, nameOf: spanAttributeName },
  ];
}

export const grammarDefinition: Definition = {
  kind: 'grammar',
  options: {
    labels: labelsOption,
    templates: templatesOption,
    skipLongerThan: {
      type: 'integer',
      min: 1,
      max: MAX_WORDS,
      help: 'train a grammar only on sentences of up to so many words',
    },
  },
  tables,
  lacks: () => ({
    kernel: 'its spans and rules have linear weights; join attributes in templates instead',
    adapt: 'new trees change its rules; train on the old and the new trees together',
    costs: 'every missed or spurious bracket costs 1; give whole examples a weight instead',
    pacBayes: 'the bound needs a loss per node, and a tree has no fixed nodes; evaluate on held-out trees',
  }),
  checkDetails,
  batching: () => 'certificates',
  prefersSmallC: true,
  createCodec: (core, options, schema) => new GrammarCodec(core, options, schema),
  createEvaluator: treeEvaluator,
};

/** A constituency tree over the tokens, from a weighted context-free grammar that is read off the training trees. */
export function grammar<const Label extends string = string>(
  options: GrammarOptions<Label> = {},
): Structure<Grammar<Label>> {
  const structure = createStructure<Grammar<Label>>(grammarDefinition, options);
  if (options.templates !== undefined) checkWordTemplates(options.templates);
  return structure;
}
