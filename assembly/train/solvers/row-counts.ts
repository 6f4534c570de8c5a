import { Parts } from '../../features/store/parts';
import { Store } from '../../features/store/store';
import { Row } from '../../numeric/simd';
import { Floats } from '../../numeric/vector';
import { squaredNorm } from '../fitting/sizes';
import { Problem } from './problem';

/**
 * For each table and row, Σ α²x² over the true outputs, in units of a node's mean ‖x‖². α stands for the size of an
 * example's dual variables. It is 1 where cost·‖x‖² is at least `saturation`, and in proportion below that.
 */
export function countRows(problem: Problem, norm: f64, saturation: f64): Floats[] {
  const store = problem.store;
  const counts: Floats[] = [];
  for (let table = 0; table < store.tables.length; table++) {
    counts.push(new Floats());
    counts[table].zeros(store.tables[table].handles.length);
  }
  const truth = new Parts();
  for (let i = 0; norm > 0 && i < problem.examples.length; i++) {
    const example = problem.examples[i];
    const size = min(1, (problem.cost(example) * norm) / saturation);
    const nodesPerPlace = max(1, store.nodeCount(example) / problem.structure.placeCount(example));
    problem.structure.target(example, truth);
    for (let p = 0; p < truth.count; p++) {
      const site = Parts.at(truth.data, p).site;
      const table = store.open(site);
      // The lines of a table of pairs share its count. If it has no attributes, all nodes of a place add to one x.
      const share = table.height == 1 ? 1 : <f64>(store.count == 1 ? nodesPerPlace : 1) / table.height;
      const amount = <f32>((share * size * size) / norm);
      addSquares(store, amount, counts[store.site(site).table].data);
    }
  }
  return counts;
}

/** For the open site. The engine optimises a function only between calls, so this loop stands alone. */
function addSquares(store: Store, amount: f32, sums: usize): void {
  for (let at: usize = 0, rows = store.rows, values = store.values; at < Row.bytes(store.count); at += 4)
    Row.bump(sums, load<i32>(rows + at), amount * load<f32>(values + at) * load<f32>(values + at));
}

export function meanSquaredNorm(store: Store): f64 {
  let sum: f64 = 0;
  for (let example = 0; example < store.exampleCount; example++) {
    for (let node = 0; node < store.nodeCount(example); node++) {
      store.open(store.firstSite(example) + node);
      sum += squaredNorm(store);
    }
  }
  return sum / store.firstNode(store.exampleCount);
}
