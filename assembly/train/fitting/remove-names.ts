import { Store } from '../../features/store/store';
import { StringTable } from '../../features/strings/strings';
import { Floats, Ints } from '../../numeric/vector';

/** Takes named attributes out of a table that has no weights yet, and out of its sites. The other rows move up. */
export function removeNames(store: Store, index: i32, isRemoved: Ints): void {
  const table = store.tables[index];
  const newRows = new Ints();
  const kept = new StringTable();
  table.names.spell();
  for (let row = 0; row < table.firstNamedRow; row++) newRows.push(row);
  for (let id = 0; id < table.names.size; id++) {
    newRows.push(isRemoved[id] ? -1 : table.firstNamedRow + kept.size);
    if (!isRemoved[id]) kept.append(table.names.textOf(id), table.names.lengthOf(id));
  }
  table.names.clear();
  for (let id = 0; id < kept.size; id++) table.names.append(kept.textOf(id), kept.lengthOf(id));
  table.names.index();
  table.handles.zeros(table.rowCount);

  const rows = new Ints();
  const values = new Floats();
  for (let at = 0; at < store.siteCount; at++) {
    const site = store.site(at);
    if (site.table != index) continue;
    // An open site lists its dense vector first, and that stays.
    store.open(at);
    const skipped = 4 * (store.count - site.rowCount);
    rows.copyOf(store.rows + skipped, site.rowCount);
    values.copyOf(store.values + skipped, site.rowCount);
    site.rowCount = 0;
    store.reopen(at);
    for (let i = 0; i < rows.length; i++)
      if (newRows[rows[i]] >= 0) store.add(site, newRows[rows[i]], values[i]);
  }
}
