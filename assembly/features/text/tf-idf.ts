// Turns a text into attributes. An n-gram has the value (1 + ln count)·idf, and then the words and the characters are
// each scaled to half of the text's squared norm.

import { Packet } from '../../numeric/packet';
import { Floats, Ints } from '../../numeric/vector';
import { Site, Store } from '../store/store';
import { CONSTANT_ROW, Table } from '../weights/table';
import { TableReader } from '../weights/table-reader';
import { Weights } from '../weights/weights';
import { Ngrams } from './ngrams';

/** Past so many n-grams the cache starts afresh, so memory stays flat. No result depends on it. */
const MOST_CACHED = 1 << 19;

/** A table of one state, which is the idf. The constant's row has that of every n-gram that is not listed. */
export function newIdfTable(): Table {
  const table = new Table(new Weights());
  table.setShape(1, 1);
  return table;
}

export class TfIdf {
  private readonly table: Table = newIdfTable();
  private readonly ngrams: Ngrams = new Ngrams();
  /** By the id of an n-gram. Its row is −1 if the model has none. */
  private readonly idfs: Floats = new Floats();
  private readonly rows: Ints = new Ints();
  private readonly values: Floats = new Floats();

  constructor(
    private readonly store: Store,
    private readonly norm: f64,
  ) {}

  /** Reads a section of a model file. */
  load(section: usize, byteCount: i32): void {
    new TableReader(this.table, 1, 1, this.table.weights.values, 1, true).read(section, byteCount);
  }

  /** Reads a text, for the site that was last begun or reopened. */
  addTo(site: Site, packet: Packet): void {
    const ngrams = this.ngrams;
    if (ngrams.names.size > MOST_CACHED) {
      ngrams.clear();
      this.idfs.length = this.rows.length = 0;
    }
    ngrams.read(packet);
    this.lookUpNew(this.store.tables[site.table]);
    this.addScaled(site, ngrams.words);
    this.addScaled(site, ngrams.characters);
  }

  private lookUpNew(target: Table): void {
    const names = this.ngrams.names;
    const table = this.table;
    for (let id = this.rows.length; id < names.size; id++) {
      const listed = table.names.idOf(names.textOf(id), names.lengthOf(id), false);
      const slot = table.find(listed < 0 ? CONSTANT_ROW : table.firstNamedRow + listed, 0);
      this.idfs.push(slot < 0 ? 0 : table.weights.values[slot]);
      const known = target.names.idOf(names.textOf(id), names.lengthOf(id), this.store.isLearning);
      this.rows.push(known < 0 ? -1 : target.firstNamedRow + known);
    }
  }

  /** N-grams without a row count towards the norm, so that pruning changes no value. */
  private addScaled(site: Site, ids: Ints): void {
    const values = this.values;
    const counts = this.ngrams.counts;
    let sum: f64 = 0;
    values.resize(ids.length);
    for (let i = 0; i < ids.length; i++) {
      const count = counts[ids[i]];
      const value = count == 1 ? this.idfs[ids[i]] : this.idfs[ids[i]] * (1 + Mathf.log(<f32>count));
      values[i] = value;
      sum += <f64>value * value;
    }
    const scale = this.norm / Math.sqrt(2 * sum);
    for (let i = 0; sum > 0 && i < ids.length; i++) {
      const row = this.rows[ids[i]];
      if (row >= 0) this.store.add(site, row, <f32>(scale * values[i]));
    }
  }
}
