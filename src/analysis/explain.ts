import type { Core } from '../../bindings/core';
import type { Header } from '../model/file/header';
import type { Inspector, Term } from '../structures/contract';
import type { Source } from '../structures/types';
import { tablesOf, type WeightTable } from './weights/rows';

/** The terms of one table's sites, in the user's units. What it reads of a row it keeps, for many sites have it. */
function termsOf(core: Core, table: WeightTable): (site: number, state: number, rival?: number) => Term[] {
  const sources = new Map<number, Source>();
  const scaledRows = new Map<number, ArrayLike<number>>();
  return (site, state, rival = -1) => {
    core.call.compareStates(site, state, rival);
    const triples = core.doubles();
    // An attribute that the input repeats is one record.
    const [values, differences] = [new Map<number, number>(), new Map<number, number>()];
    for (let at = 0; at < triples.length; at += 3) {
      values.set(triples[at], (values.get(triples[at]) ?? 0) + triples[at + 1]);
      differences.set(triples[at], triples[at + 2]);
    }
    table.units.restore(values);
    const terms: Term[] = [];
    for (const [row, value] of values) {
      if (table.units.sharesOf(row) && !scaledRows.has(row)) scaledRows.set(row, table.shown(row).values);
      const weights = scaledRows.get(row);
      const contribution =
        value * (weights ? weights[state] - (weights[rival] ?? 0) : (differences.get(row) as number));
      if (contribution === 0) continue;
      if (!sources.has(row)) sources.set(row, table.source(row));
      const { attribute, component } = sources.get(row) as Source;
      terms.push({ attribute, value, contribution, ...(component !== undefined && { component }) });
    }
    return terms;
  };
}

/** The terms of all tables. */
export function allTerms(core: Core, header: Header): Inspector['terms'] {
  const terms = tablesOf(core, header, 'explain').map((table) => termsOf(core, table));
  return (table, ...states) => terms[table](...states);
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
