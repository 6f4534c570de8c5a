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
  return Array.from(inspector.best).flatMap((id, position) => {
    const incidences = incidencesOf(position);
    const scores = new Float64Array(labels.length);
    for (const { site, first, step } of incidences) {
      for (const [label, score] of inspector.scores(site, first, step).entries()) scores[label] += score;
    }
    const rival = bestOther(scores, labels, id);
    const lead = { position, label: labels[id], runnerUp: labels[rival], margin: scores[id] - scores[rival] };
    return incidences
      .flatMap(({ table, site, first, step, neighbour }) =>
        inspector
          .terms(table, site, first + id * step, first + rival * step)
          .map((term) => Object.assign({}, lead, term, neighbour !== undefined && { neighbour })),
      )
      .sort((a, b) => b.contribution - a.contribution);
  });
}
