import type { Core } from '../../bindings/core';
import type { Inspector, Term } from '../structures/definition';
import type { Source } from '../structures/types';
import { requireOutput } from './answers';
import type { Header } from './header';
import { tablesOf, type WeightTable } from './rows';
import type { Session } from './session';

/** Reads each row's name from the core once, however many sites have it. */
function sourcesOf(table: WeightTable): (row: number) => Source {
  const sources = new Map<number, Source>();
  return (row) => sources.get(row) ?? (sources.set(row, table.source(row)).get(row) as Source);
}

function termsOf(
  core: Core,
  sourceOf: (row: number) => Source,
  site: number,
  state: number,
  rival = -1,
): Term[] {
  core.call.compareStates(site, state, rival);
  const triples = core.doubles();
  // An attribute that the input repeats is one record.
  const rows = new Map<number, Term>();
  for (let at = 0; at < triples.length; at += 3) {
    const [row, value, difference] = [triples[at], triples[at + 1], triples[at + 2]];
    if (difference === 0) continue;
    const { attribute, component } = sourceOf(row);
    const term: Term = rows.get(row) ?? { attribute, value: 0, contribution: 0 };
    if (component !== undefined) term.component = component;
    term.value += value;
    term.contribution = term.value * difference;
    rows.set(row, term);
  }
  return [...rows.values()].filter(({ contribution }) => contribution !== 0);
}

/** Looks into the scores of the input that the core has just decoded. */
export const inspectorOf = (core: Core, terms: Inspector['terms']): Inspector => ({
  best: core.ints().slice(),
  scores(site: number, first: number, step: number): Float64Array {
    core.call.scoreStates(site, first, step);
    return core.doubles();
  },
  terms,
});

/** Predicts, and lets the structure say why. */
export function explain(session: Session, header: Header, input: unknown, constraints: unknown): unknown[] {
  const { core } = session;
  const sources = tablesOf(core, header, 'explain').map(sourcesOf);
  session.setScores(input, constraints);
  requireOutput(core.call.decode());
  return session.codec.explain(
    inspectorOf(core, (table, ...states) => termsOf(core, sources[table], ...states)),
  );
}
