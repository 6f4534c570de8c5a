import type { Core } from '../../bindings/core';
import type { Header } from '../model/file/header';
import type { Inspector, Term } from '../structures/contract';
import type { Source } from '../structures/types';
import { tablesOf, type WeightTable } from './weights/rows';

/** So many names of rows are kept, which bounds the memory of a model that explains all day. */
const MOST_SOURCES = 100_000;

/** The terms of one table's sites, in the user's units. What it reads of a row it keeps, for many sites have it. */
function termsOf(core: Core, table: WeightTable): (site: number, state: number, rival?: number) => Term[] {
  const sources = new Map<number, Source>();
  const scaledRows = new Map<number, ArrayLike<number>>();
  const differences = new Float64Array(table.rowCount);
  const sourceOf = (row: number): Source => {
    if (sources.size === MOST_SOURCES) sources.clear();
    const source = table.source(row);
    sources.set(row, source);
    return source;
  };
  return (site, state, rival = -1) => {
    core.call.compareStates(site, state, rival);
    const triples = core.doublesInPlace();
    // An attribute that the input repeats is one record.
    const values = new Map<number, number>();
    for (let at = 0; at < triples.length; at += 3) {
      const row = triples[at] | 0;
      values.set(row, (values.get(row) ?? 0) + triples[at + 1]);
      differences[row] = triples[at + 2];
    }
    table.units.restore(values);
    const terms: Term[] = [];
    for (const [row, value] of values) {
      if (table.units.sharesOf(row) && !scaledRows.has(row)) scaledRows.set(row, table.shown(row).values);
      const weights = scaledRows.get(row);
      const contribution = value * (weights ? weights[state] - (weights[rival] ?? 0) : differences[row]);
      if (contribution === 0) continue;
      const { attribute, component } = sources.get(row) ?? sourceOf(row);
      const term: Term = { attribute, value, contribution };
      if (component !== undefined) term.component = component;
      terms.push(term);
    }
    return terms;
  };
}

const termsByCore = new WeakMap<Core, Inspector['terms']>();

/** The terms of all tables. One core has one model's weights, so what was read of them serves later inputs. */
export function allTerms(core: Core, header: Header): Inspector['terms'] {
  if (!termsByCore.has(core)) {
    const terms = tablesOf(core, header, 'explain').map((table) => termsOf(core, table));
    termsByCore.set(core, (table, site, state, rival) => terms[table](site, state, rival));
  }
  return termsByCore.get(core) as Inspector['terms'];
}

/** Looks into the scores of the input that the core holds. */
export const inspectorOf = (core: Core, best: Int32Array, terms: Inspector['terms']): Inspector => ({
  best,
  scores(site: number, first: number, step: number): Float64Array {
    core.call.scoreStates(site, first, step);
    return core.doubles();
  },
  terms,
});
