import type { Core } from '../../bindings/core';
import { EDGE_TABLE, NODE_TABLE } from '../structures/sequence';
import { requireOutput } from './answers';
import type { Header } from './header';
import { type Source, tablesOf, type WeightTable } from './rows';
import type { Session } from './session';

/** What one attribute adds to the lead of a predicted label over the runner-up. */
export interface Contribution<Label extends string = string> extends Source {
  position: number;
  label: Label;
  /** The other label that scores best here, while all other positions keep theirs. */
  runnerUp: Label;
  /** How much the score falls with the runner-up in place: the sum of this position's contributions. */
  margin: number;
  /** The position at the other end, for a transition. Absent for anything else. */
  neighbour?: number;
  /** The attribute's value in the input. */
  value: number;
  /** `value` times the difference of the two weights. It is negative if it favours the runner-up. */
  contribution: number;
}

/** A site whose state is `first + label · step` for the label at one position. */
interface Touch {
  readonly site: number;
  readonly first: number;
  readonly step: number;
  readonly neighbour?: number;
}

/** Sites are in the order that assembly/structures/chain.ts states. */
function touchesOf(position: number, path: Int32Array, labelCount: number, siteCount: number): Touch[] {
  const { length } = path;
  const sitesInto = (next: number): number[] => (siteCount > length + 1 ? [length, length + next] : [length]);
  const [before, after] = [position - 1, position + 1];
  const touches: Touch[] = [{ site: position, first: 0, step: 1 }];
  for (const site of before >= 0 ? sitesInto(position) : [])
    touches.push({ site, first: path[before] * labelCount, step: 1, neighbour: before });
  for (const site of after < length ? sitesInto(after) : [])
    touches.push({ site, first: path[after], step: labelCount, neighbour: after });
  return touches;
}

function scoreLabels(core: Core, touches: readonly Touch[], labelCount: number): Float64Array {
  const totals = new Float64Array(labelCount);
  for (const { site, first, step } of touches) {
    core.call.scoreStates(site, first, step);
    core.doubles().forEach((score, label) => {
      totals[label] += score;
    });
  }
  return totals;
}

function bestOther(scores: Float64Array, label: number): number {
  let best = label === 0 ? 1 : 0;
  for (let other = 0; other < scores.length; other++)
    if (other !== label && scores[other] > scores[best]) best = other;
  return best;
}

type Term = Pick<Contribution, keyof Source | 'neighbour' | 'value' | 'contribution'>;

function termsOf(core: Core, table: WeightTable, touch: Touch, label: number, rival: number): Term[] {
  const { site, first, step, neighbour } = touch;
  core.call.compareStates(site, first + label * step, first + rival * step);
  const triples = core.doubles();
  // An attribute that the input repeats is one record.
  const rows = new Map<number, Term>();
  for (let at = 0; at < triples.length; at += 3) {
    const [row, value, difference] = [triples[at], triples[at + 1], triples[at + 2]];
    if (difference === 0) continue;
    const term: Term = rows.get(row) ?? { ...table.source(row), value: 0, contribution: 0 };
    if (neighbour !== undefined) term.neighbour = neighbour;
    term.value += value;
    term.contribution = term.value * difference;
    rows.set(row, term);
  }
  return [...rows.values()].filter(({ contribution }) => contribution !== 0);
}

/** In order of position, and within one from the most in favour of the label to the most against it. */
export function explain(
  session: Session,
  header: Header,
  input: unknown,
  constraints: unknown,
): Contribution[] {
  const { core } = session;
  const { labels } = header.schema;
  const tables = tablesOf(core, header, 'explain');
  session.setScores(input, constraints);
  requireOutput(core.call.decode());
  const path = core.ints().slice();
  if (labels.length === 1) return [];
  return Array.from(path).flatMap((id, position) => {
    const touches = touchesOf(position, path, labels.length, core.call.countSites());
    const scores = scoreLabels(core, touches, labels.length);
    const rival = bestOther(scores, id);
    const lead = { position, label: labels[id], runnerUp: labels[rival], margin: scores[id] - scores[rival] };
    return touches
      .flatMap((touch) =>
        termsOf(core, tables[touch.neighbour === undefined ? NODE_TABLE : EDGE_TABLE], touch, id, rival),
      )
      .sort((a, b) => b.contribution - a.contribution)
      .map((term) => Object.assign({}, lead, term));
  });
}
