// `explain` for every structure that gives each node a label.

import type { Inspector } from '../../contract';
import type { Contribution } from '../../types';

/** A site whose state is `first + label · step` for the label at one position. */
export interface Incidence {
  readonly table: number;
  readonly site: number;
  readonly first: number;
  readonly step: number;
  readonly neighbour?: number;
}

function bestOther(scores: Float64Array, states: readonly string[], own: number): number {
  let best = -1;
  for (let other = 0; other < scores.length; other++)
    if (states[other] !== states[own] && (best < 0 || scores[other] > scores[best])) best = other;
  return best;
}

/**
 * In order of position, and within one from the most in favour of the label to the most against it. `labels`
 * has the label of each state.
 */
export function explainLabels(
  inspector: Inspector,
  labels: readonly string[],
  incidencesOf: (position: number) => Incidence[],
): Contribution[] {
  if (labels[0] === labels.at(-1)) return [];
  const all: Contribution[] = [];
  const scores = new Float64Array(labels.length);
  for (const [position, id] of inspector.best.entries()) {
    const incidences = incidencesOf(position);
    scores.fill(0);
    for (const { site, first, step } of incidences) {
      const own = inspector.scores(site, first, step);
      for (let label = 0; label < own.length; label++) scores[label] += own[label];
    }
    const rival = bestOther(scores, labels, id);
    const [label, runnerUp, margin] = [labels[id], labels[rival], scores[id] - scores[rival]];
    const records: Contribution[] = [];
    for (const { table, site, first, step, neighbour } of incidences) {
      for (const term of inspector.terms(table, site, first + id * step, first + rival * step)) {
        // A word has dozens of records, and to spread objects into them costs more than all the rest.
        const { attribute, value, contribution, component } = term;
        const record: Contribution = { position, label, runnerUp, margin, attribute, value, contribution };
        if (component !== undefined) record.component = component;
        if (neighbour !== undefined) record.neighbour = neighbour;
        records.push(record);
      }
    }
    for (const record of records.sort((a, b) => b.contribution - a.contribution)) all.push(record);
  }
  return all;
}
