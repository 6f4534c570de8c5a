// Turns a site's numbers into attributes: z = clamp((x − centre)·factor, low, high), the bin of x, and a flag.

import { Packet } from '../../numeric/packet';
import { Doubles, Floats, Ints } from '../../numeric/vector';
import { Site, Store } from '../store/store';
import { NumberSink, SiteNumbers } from './site-numbers';

/** Squares must add up within f32. */
const MAX_VALUE = 1e12;

/** The columns of one table. The first are the components of its dense vector. */
export class Scales {
  private readonly centres: Doubles = new Doubles();
  private readonly factors: Doubles = new Doubles();
  private readonly lows: Doubles = new Doubles();
  private readonly highs: Doubles = new Doubles();
  /** The rows of the attributes that say that a value is there, and that it is not; −1 for none. */
  private readonly presentRows: Ints = new Ints();
  private readonly missingRows: Ints = new Ints();
  /** Column c has the bins from `binStarts[c]` to `binStarts[c + 1]`, each with its row and its least value. */
  private readonly binStarts: Ints = new Ints();
  private readonly binRows: Ints = new Ints();
  private readonly binFloors: Doubles = new Doubles();
  /** By row: 1 + its column, or 0. */
  private readonly columnOfRow: Ints = new Ints();
  /** The components that have bins or a flag. */
  private readonly binned: Ints = new Ints();
  /** The named columns that count as their centre when they are missing, and by column whether this site has it. */
  private readonly imputed: Ints = new Ints();
  private readonly isPresent: Ints = new Ints();
  private readonly vector: Floats = new Floats();

  /** Until `read`, numbers stay as they are. */
  constructor(
    private readonly store: Store,
    private readonly width: i32,
  ) {
    this.binStarts.push(0);
  }

  /** Reads what `sendScales` in src/structures/shared/features/send-scales.ts writes. */
  read(packet: Packet): void {
    for (let column = 0, count = packet.int(); column < count; column++) {
      const row = packet.int();
      this.columnOfRow.padTo(row + 1);
      this.columnOfRow[row] = column + 1;
      this.centres.push(packet.double());
      this.factors.push(packet.double());
      this.lows.push(max(-MAX_VALUE, packet.double()));
      this.highs.push(min(MAX_VALUE, packet.double()));
      if (packet.int() != 0 && column >= this.width) this.imputed.push(column);
      this.presentRows.push(packet.int());
      this.missingRows.push(packet.int());
      const binCount = packet.int();
      for (let bin = 0; bin < binCount; bin++) {
        this.binRows.push(packet.int());
        this.binFloors.push(packet.double());
      }
      this.binStarts.push(this.binRows.length);
      if (column < this.width && (binCount > 0 || this.missingRows[column] >= 0)) this.binned.push(column);
    }
    this.isPresent.zeros(this.centres.length);
  }

  addTo(site: Site, numbers: SiteNumbers): void {
    for (let i = 0; i < numbers.rows.length; i++) this.addNamed(site, numbers.rows[i], numbers.values[i]);
    for (let i = 0; i < this.imputed.length; i++) {
      const column = this.imputed[i];
      if (!this.isPresent[column]) this.addIndicators(site, column, NaN);
      this.isPresent[column] = 0;
    }
    if (this.width == 0) return;
    for (let i = 0; i < this.binned.length; i++)
      this.addIndicators(site, this.binned[i], numbers.dense[this.binned[i]]);
    this.store.addDense(site, this.scaleVector(numbers.dense.data), this.width);
  }

  @inline
  scaled(row: i32, value: f64): f32 {
    const column = this.columnOf(row);
    if (column < 0) return <f32>max(-MAX_VALUE, min(MAX_VALUE, value));
    return <f32>(
      max(this.lows[column], min(this.highs[column], (value - this.centres[column]) * this.factors[column]))
    );
  }

  private columnOf(row: i32): i32 {
    return row < this.columnOfRow.length ? this.columnOfRow[row] - 1 : -1;
  }

  @inline
  private addNamed(site: Site, row: i32, value: f64): void {
    const scaled = this.scaled(row, value);
    if (scaled != 0) this.store.add(site, row, scaled);
    const column = this.columnOf(row);
    if (column < 0) return;
    this.isPresent[column] = 1;
    this.addIndicators(site, column, value);
  }

  private addIndicators(site: Site, column: i32, value: f64): void {
    const flag = isNaN(value) ? this.missingRows[column] : this.presentRows[column];
    if (flag >= 0) this.store.add(site, flag, 1);
    if (isNaN(value)) value = this.centres[column];
    let bin = this.binStarts[column];
    let count = this.binStarts[column + 1] - bin;
    if (count == 0) return;
    for (let half = count >> 1; half > 0; half = count >> 1) {
      bin += half & -i32(this.binFloors[bin + half] <= value);
      count -= half;
    }
    this.store.add(site, this.binRows[bin], 1);
  }

  private scaleVector(values: usize): usize {
    const vector = this.vector.resize(this.width);
    const isScaled = this.centres.length > 0;
    for (let at: usize = 0; at < <usize>(8 * this.width); at += 16) {
      let pair = v128.load(values + at);
      if (isScaled) {
        pair = f64x2.mul(
          f64x2.sub(pair, v128.load(this.centres.data + at)),
          v128.load(this.factors.data + at),
        );
        pair = f64x2.pmax(f64x2.pmin(pair, v128.load(this.highs.data + at)), v128.load(this.lows.data + at));
      }
      pair = v128.and(pair, f64x2.eq(pair, pair));
      v128.store64_lane(vector + (at >> 1), f32x4.demote_f64x2_zero(pair), 0);
    }
    return vector;
  }
}

/** Adds numbers to their sites as they come. */
export class Scaler extends NumberSink {
  private readonly tables: (Scales | null)[] = [];

  constructor(private readonly store: Store) {
    super();
  }

  /** Call only once the table has its dense width. */
  scalesOf(table: i32): Scales {
    while (this.tables.length <= table) this.tables.push(null);
    if (!this.tables[table]) this.tables[table] = new Scales(this.store, this.store.table(table).denseWidth);
    return changetype<Scales>(this.tables[table]);
  }

  take(index: i32, numbers: SiteNumbers): void {
    const site = this.store.site(index);
    this.scalesOf(site.table).addTo(site, numbers);
  }
}
