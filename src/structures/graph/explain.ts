import type { Inspector, Options, Term } from '../contract';
import { explainLabels, type Incidence } from '../shared/labels/explain-labels';
import { EDGE_TABLE, NODE_TABLE } from '../shared/sequence/predict';
import type { Contribution } from '../types';

type EdgeView = Pick<Inspector, 'scores' | 'terms'>;

/** Shows a table that holds each pair once as a full one. */
function unordered(stored: Inspector, size: number): EdgeView {
  const sorted = (state: number): number => Math.min(state, (state % size) * size + Math.floor(state / size));
  return {
    scores(site, first): Float64Array {
      const line = first / size;
      const scores = stored.scores(site, first, 1);
      scores.set(stored.scores(site, line, size).subarray(0, line));
      return scores;
    },
    terms: (table, site, state, rival = state) => stored.terms(table, site, sorted(state), sorted(rival)),
  };
}

/** Shows a row for equal labels as the diagonal of a full table. */
function diagonal(stored: Inspector, size: number): EdgeView {
  return {
    scores: (site, first) =>
      stored.scores(site, 0, 1).map((score, label) => (label * size === first ? score : 0)),
    terms(table, site, state, rival = state): Term[] {
      const line = Math.floor(state / size);
      const sign = Number(state % size === line) - Number(rival % size === line);
      const terms = sign === 0 ? [] : stored.terms(table, site, line);
      return terms.map((term) => ({ ...term, contribution: sign * term.contribution }));
    },
  };
}

/** `sites` has the site of each edge that is no self-link. */
export function explainGraph(
  inspector: Inspector,
  labels: readonly string[],
  { directed, associative }: Options,
  ends: Uint32Array,
  sites: Int32Array,
): Contribution[] {
  const { best } = inspector;
  const size = labels.length;
  const isOrdered = directed && !associative;
  const incidences = Array.from(best, (_, site): Incidence[] => [
    { table: NODE_TABLE, site, first: 0, step: 1 },
  ]);
  for (let at = 0, kept = 0; at < ends.length; at += 2) {
    const [u, v] = [ends[at], ends[at + 1]];
    if (u === v) continue;
    const edge = { table: EDGE_TABLE, site: sites[kept++] };
    const line = (neighbour: number): Incidence => ({
      ...edge,
      first: best[neighbour] * size,
      step: 1,
      neighbour,
    });
    incidences[u].push(isOrdered ? { ...edge, first: best[v], step: size, neighbour: v } : line(v));
    incidences[v].push(line(u));
  }
  const edges = isOrdered ? inspector : (associative ? diagonal : unordered)(inspector, size);
  const viewOf = (site: number): EdgeView => (site < best.length ? inspector : edges);
  return explainLabels(
    {
      best,
      scores: (site, ...states) => viewOf(site).scores(site, ...states),
      terms: (table, site, ...states) => viewOf(site).terms(table, site, ...states),
    },
    labels,
    (node) => incidences[node],
  );
}
