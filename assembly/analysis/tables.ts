// Tables that can grow and be listed: unpacks the sections of a model file into them, and packs them as sections.

import { TableScorer } from '../features/scoring/table-scorer';
import { sortStrings } from '../features/strings/sort-strings';
import { Expander } from '../features/text/expander';
import { Format1Reader } from '../features/weights/format-1';
import { packer } from '../features/weights/pack';
import { Table } from '../features/weights/table';
import { unpack } from '../features/weights/unpack';
import { Weights } from '../features/weights/weights';
import { answer, packet } from '../io';
import { examples, predictor } from '../predict/predictor';

predictor.scorer = new TableScorer(examples);
predictor.expansion = new Expander(examples);

/** In place of `openTable`. */
export function unpackTable(index: i32, start: usize, byteCount: i32): void {
  unpack(examples.table(index), start, byteCount, predictor.windowsOf(index));
  examples.isLearning = false;
}

/** The result is the ids of a table's names, in the order of their UTF-16 units. */
export function sortNames(table: i32): void {
  answer<i32>(sortStrings(examples.table(table).names));
}

/** The result is the section that holds a table's active weights. The arguments are those of `Packer.pack`. */
export function packTable(index: i32, keepsEmpty: bool): void {
  const windows = predictor.windowsOf(index);
  answer<u8>(packer.pack(examples.table(index), examples.weights.active, windows, keepsEmpty));
}

/** Reads `count` words. The result is a section that has them as names, with no weights. */
export function packWords(count: i32): void {
  const table = new Table(new Weights());
  for (let i = 0; i < count; i++) table.names.read(packet, true);
  table.setShape(1, 1);
  answer<u8>(packer.packExactly(table, []));
}

/** Reads a section of format 1 for a table of this shape, which has the templates of table `index`. The result is that of format 2. */
export function migrateSection(index: i32, height: i32, columns: i32, denseWidth: i32, byteCount: i32): void {
  const table = new Table(new Weights());
  table.denseWidth = denseWidth;
  table.setShape(height, columns);
  new Format1Reader(table).read(packet.take((byteCount + 3) >> 2), byteCount);
  answer<u8>(packer.packExactly(table, predictor.windowsOf(index)));
  table.free();
}
