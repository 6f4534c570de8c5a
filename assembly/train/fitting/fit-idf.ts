// idf = 1 + ln((1 + n) / (1 + df)), for an n-gram that df of n examples have.

import { Ngrams } from '../../features/text/ngrams';
import { CONSTANT_ROW, Table } from '../../features/weights/table';
import { Weights } from '../../features/weights/weights';
import { Packet } from '../../numeric/packet';
import { Ints } from '../../numeric/vector';

export class DocumentFrequencies {
  private readonly ngrams: Ngrams = new Ngrams();
  private readonly frequencies: Ints = new Ints();

  count(packet: Packet): void {
    const ngrams = this.ngrams;
    ngrams.read(packet);
    this.frequencies.padTo(ngrams.names.size);
    this.add(ngrams.words);
    this.add(ngrams.characters);
  }

  /** Most n-grams occur once. They are not listed, and share their idf with those that were never seen. */
  toTable(exampleCount: i32): Table {
    const names = this.ngrams.names;
    const table = new Table(new Weights());
    table.setShape(1, 1);
    DocumentFrequencies.setIdf(table, CONSTANT_ROW, 1, exampleCount);
    for (let id = 0; id < names.size; id++) {
      if (this.frequencies[id] < 2) continue;
      table.names.append(names.textOf(id), names.lengthOf(id));
      table.handles.push(0);
      DocumentFrequencies.setIdf(table, table.rowCount - 1, this.frequencies[id], exampleCount);
    }
    return table;
  }

  private add(ids: Ints): void {
    for (let i = 0; i < ids.length; i++) this.frequencies[ids[i]] = this.frequencies[ids[i]] + 1;
  }

  private static setIdf(table: Table, row: i32, frequency: f64, exampleCount: f64): void {
    const slot = table.reserve(row, 0);
    table.weights.values[slot] = <f32>(1 + Math.log((1 + exampleCount) / (1 + frequency)));
  }
}
