import type { Options, Schema, TableShape } from '../contract';
import { detailsOf, showProduction, WORD_ROLES } from './productions';
import { Symbols } from './symbols';
import { spanAttributeName } from './templates';

export function tables(_: Options, schema: Schema): TableShape[] {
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
