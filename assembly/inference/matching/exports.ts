// The algorithms for matchings on scores that the host wrote, which need no model.

import { answer, figures, integers, packet } from '../../io';
import { Assignment } from './assignment';
import { Matcher } from './matching';
import { MatchingRanking } from './n-best';

const matcher = new Matcher();
const ranking = new MatchingRanking();
const assignment = new Assignment();

/**
 * Reads the items of each pair, their scores as f64, and the pairs that are pinned. The result is up to `n` best
 * matchings, end to end; the best score is returned.
 */
export function bestMatchings(pairCount: i32, pinnedCount: i32, matchesAll: bool, n: i32): f64 {
  matcher.setPairs(packet.take(2 * pairCount), pairCount);
  matcher.matchesAll = matchesAll;
  matcher.scores.copyOf(packet.take(2 * pairCount), pairCount);
  matcher.pinned.copyOf(packet.take(pinnedCount), pinnedCount);
  const best = ranking.run(matcher, n, integers, figures);
  answer<i32>(integers);
  return best;
}

/** Begins an assignment of rows to as many columns or more. */
export function openAssignment(rows: i32, columns: i32): void {
  assignment.table.setShape(rows, columns);
}

/**
 * Reads the f64 values of `count` rows from `first` on, or of so many columns. `CostTable.prepare` says how they become
 * costs, and what is returned.
 */
export function addAssignmentCosts(
  first: i32,
  count: i32,
  areColumns: bool,
  factor: f64,
  floor: f64,
  ceiling: f64,
): bool {
  const table = assignment.table;
  const cellCount = count * (areColumns ? table.rows : table.columns);
  const costs = packet.take(2 * cellCount);
  const areSound = table.prepare(costs, cellCount, factor, floor, ceiling);
  if (areColumns) table.setColumns(costs, first, count);
  else table.setRows(costs, first, count);
  return areSound;
}

/** Says whether every row can have a column. The result is the column of each. */
export function solveAssignment(): bool {
  const isPossible = assignment.run();
  answer<i32>(assignment.columnOf);
  return isPossible;
}
