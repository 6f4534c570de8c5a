import type { BaseCore } from '../../../../bindings/base-core';
import type { Column, DenseField } from '../../feature-table';
import { denseWidth } from './dense';
import { binNames, flagName } from './scales';

/** A column that may name its own bins. */
export type NamedColumn = Column & { readonly bins?: readonly string[] };

/** The row of a named attribute, or of a dense component. */
export function rowOf(core: BaseCore, table: number, key: Column['key']): number {
  if (typeof key === 'number') return 1 + key;
  core.packet.text(key);
  return core.send().rowOfName(table);
}

/** Tells the core how to turn a table's numbers into attributes; see assembly/features/numbers/scales.ts. */
export function sendScales(
  core: BaseCore,
  table: number,
  dense: readonly DenseField[],
  columns: readonly NamedColumn[],
): void {
  if (columns.length === 0) return;
  const all: NamedColumn[] = Array.from({ length: denseWidth(dense) }, (_, key) => ({ key, scale: 1 }));
  for (const column of columns) all[typeof column.key === 'number' ? column.key : all.length] = column;
  const rows = all.map((column) => ({
    own: rowOf(core, table, column.key),
    flag: column.flagged ? rowOf(core, table, flagName(column, dense)) : -1,
    bins: (column.bins ?? binNames(column, dense)).map((name) => rowOf(core, table, name)),
  }));
  const { packet } = core;
  packet.int(all.length);
  for (const [index, column] of all.entries()) {
    const { centre = 0, scale, low = -Infinity, high = Infinity, edges = [], optional } = column;
    const { own, flag, bins } = rows[index];
    packet.int(own);
    packet.doubles([centre, 1 / scale, low, high]);
    packet.ints([Number(!optional), optional ? flag : -1, optional ? -1 : flag, bins.length]);
    for (const [bin, row] of bins.entries()) {
      packet.int(row);
      packet.double(edges[bin - 1] ?? -Infinity);
    }
  }
  core.send().setScales(table);
}
