import type { Core } from '../../bindings/core';
import type { Term } from '../structures/definition';
import { requireOutput } from './answers';
import type { Header } from './header';
import { tablesOf, type WeightTable } from './rows';
import type { Session } from './session';

function termsOf(core: Core, table: WeightTable, site: number, state: number, rival = -1): Term[] {
  core.call.compareStates(site, state, rival);
  const triples = core.doubles();
  // An attribute that the input repeats is one record.
  const rows = new Map<number, Term>();
  for (let at = 0; at < triples.length; at += 3) {
    const [row, value, difference] = [triples[at], triples[at + 1], triples[at + 2]];
    if (difference === 0) continue;
    const term: Term = rows.get(row) ?? { ...table.source(row), value: 0, contribution: 0 };
    term.value += value;
    term.contribution = term.value * difference;
    rows.set(row, term);
  }
  return [...rows.values()].filter(({ contribution }) => contribution !== 0);
}

/** Predicts, and lets the structure say why. */
export function explain(session: Session, header: Header, input: unknown, constraints: unknown): unknown[] {
  const { core } = session;
  const tables = tablesOf(core, header, 'explain');
  session.setScores(input, constraints);
  requireOutput(core.call.decode());
  return session.codec.explain({
    best: core.ints().slice(),
    scores(site: number, first: number, step: number): Float64Array {
      core.call.scoreStates(site, first, step);
      return core.doubles();
    },
    terms: (table, ...states) => termsOf(core, tables[table], ...states),
  });
}
