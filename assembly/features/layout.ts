// Which slot each weight has, and which row each name: what two instances must share for a vector to mean the same.

import { Archive } from '../numeric/archive';
import { Ints, Vector } from '../numeric/vector';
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

/** Gives every row of the tables that are not fixed its slots for good, in row order. */
export function layOutRows(store: Store): void {
  for (let i = 0; i < store.tables.length; i++) {
    const table = store.tables[i];
    for (let row = 0; !table.isFixed && row < table.rowCount; row++)
      if (table.handles[row] <= 0) table.resizeRow(row, table.width);
    table.isFixed = true;
  }
}

/** Carries the names of attributes, in the order of their rows. */
export class Vocabulary {
  /** For each table, how many names were carried so far. */
  private readonly counts: Ints = new Ints();
  private readonly name: Vector<u16> = new Vector<u16>();

  /** Carries the names that are new since the last call. */
  transfer(store: Store, archive: Archive): void {
    const name = this.name;
    const tableCount = archive.int(store.tables.length);
    this.counts.padTo(tableCount);
    for (let i = 0; i < tableCount; i++) {
      const names = store.table(i).names;
      const end = archive.int(names.size);
      for (let id = this.counts[i]; id < end; id++) {
        if (!archive.isReading) name.copyOf(names.textOf(id), names.lengthOf(id));
        const length = archive.int(name.length);
        name.resize(length);
        name.push(0);
        archive.block(name.data, (length + 1) >> 1);
        if (archive.isReading) names.append(name.data, length);
      }
      if (archive.isReading && end > this.counts[i]) names.index();
      this.counts[i] = end;
    }
  }
}
