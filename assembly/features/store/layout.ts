// Which slot each weight has: what two instances must share for a vector to mean the same.

import { Archive } from '../../numeric/archive';
import { Store } from './store';

/** The reader has the same tables, and no more slots yet than the writer. */
export function transferLayout(store: Store, archive: Archive): void {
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
