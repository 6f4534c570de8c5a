// All that a run carries from one pass to the next, as a list of items, so that it can travel a block at a time.

import { Store } from '../features/store/store';
import { Archive } from '../numeric/archive';
import { Training } from './training';

/** The slots of one item. */
const SLOTS = 1 << 20;

/** Carries one item, or returns false if there are not so many. The first says how many the others are. */
export function transferItem(training: Training, item: i32, archive: Archive): bool {
  const solver = training.solver;
  const store = solver.problem.store;
  if (item == 0) {
    transferLayout(store, archive);
    training.transfer(archive);
    return true;
  }
  let index = item - 1;
  const weights = store.weights;
  const stretches = (weights.size + SLOTS - 1) / SLOTS;
  if (index < stretches) {
    for (let i = 0; i < weights.vectors.length; i++)
      archive.sparse(weights.vectors[i].at(index * SLOTS), min(SLOTS, weights.size - index * SLOTS));
    return true;
  }
  index -= stretches;
  if (index < solver.itemCount()) {
    solver.transferItem(index, archive);
    return true;
  }
  index -= solver.itemCount();
  const examples = solver.problem.examples;
  if (index < examples.length) solver.problem.structure.transfer(examples[index], archive);
  return index < examples.length;
}

/** Which slot each weight has. The reader has the same tables, and no more slots yet than the writer. */
function transferLayout(store: Store, archive: Archive): void {
  const weights = store.weights;
  weights.allocate(archive.int(weights.size) - weights.size);
  archive.vector<i32>(weights.states);
  archive.vector<i32>(weights.spareLists);
  for (let i = 0; i < store.tables.length; i++) {
    const table = store.tables[i];
    archive.vector<i32>(table.handles);
    table.hasLists = archive.flag(table.hasLists);
    table.hasSortedLists = archive.flag(table.hasSortedLists);
    table.isFixed = archive.flag(table.isFixed);
  }
}
