// What the host needs to know of the held numbers of one table in order to choose their scales.

import { SiteNumbers } from '../../features/numbers/site-numbers';
import { Store } from '../../features/store/store';
import { Random } from '../../numeric/random';
import { Doubles, Ints } from '../../numeric/vector';
import { HeldNumbers } from './held-numbers';

/** The figures of a column, in the order in which `summarise` lists them after its row. */
@unmanaged
@final
class Column {
  count: f64;
  least: f64;
  most: f64;
  sumOfSquares: f64;
  nonZero: f64;
  /** 1 if it has a value that is neither 0 nor 1, or a missing component. It is not listed. */
  isMeasure: f64;
}
const FIGURES = 6;

export class Survey {
  private readonly figures: Doubles = new Doubles();
  /** By row, while sampling: where its next value goes, and how many are still wanted and still to come. */
  private readonly places: Ints = new Ints();
  private readonly wanted: Ints = new Ints();
  private readonly left: Ints = new Ints();
  private sample: Doubles | null = null;
  private siteCount: i32 = 0;
  private readonly random: Random = new Random(0);

  constructor(
    private readonly store: Store,
    private readonly held: HeldNumbers,
    private readonly table: i32,
  ) {}

  /** Lists the count of sites, and then the row and figures of each column that is no indicator. */
  summarise(result: Doubles): void {
    const figures = this.figures;
    this.visit();
    result.length = 0;
    result.push(this.siteCount);
    for (let row = 0; row * FIGURES < figures.length; row++) {
      if (this.column(row).isMeasure == 0) continue;
      result.push(row);
      result.append(figures.at(row * FIGURES), FIGURES - 1);
    }
  }

  /** After `summarise`: lists for each of these rows a count, and so many of its values, drawn without replacement. */
  draw(rows: usize, rowCount: i32, size: i32, result: Doubles): void {
    this.wanted.zeros(this.store.tables[this.table].rowCount);
    this.places.zeros(this.wanted.length);
    this.left.zeros(this.wanted.length);
    result.length = 0;
    for (let i = 0; i < rowCount; i++) {
      const row = load<i32>(rows + 4 * i);
      this.figures.padTo((row + 1) * FIGURES);
      this.left[row] = <i32>this.column(row).count;
      this.wanted[row] = min(size, this.left[row]);
      result.push(this.wanted[row]);
      this.places[row] = result.length;
      result.extend(this.wanted[row]);
    }
    this.sample = result;
    this.visit();
  }

  private column(row: i32): Column {
    return changetype<Column>(this.figures.at(row * FIGURES));
  }

  /** Examples of weight 0 have no effect, not even on a scale. */
  private visit(): void {
    const store = this.store;
    this.siteCount = 0;
    this.held.rewind(this.table);
    for (let example = 0; example < store.exampleCount; example++) {
      for (let site = store.firstSite(example); site < store.firstSite(example + 1); site++) {
        if (store.site(site).table != this.table) continue;
        const numbers = this.held.open(site);
        if (store.exampleWeights[example] == 0) continue;
        this.siteCount++;
        if (this.sample) this.drawFrom(numbers);
        else this.countAll(numbers);
      }
    }
  }

  private drawFrom(numbers: SiteNumbers): void {
    for (let i = 0; i < numbers.dense.length; i++) this.offer(1 + i, numbers.dense[i]);
    for (let i = 0; i < numbers.rows.length; i++) this.offer(numbers.rows[i], numbers.values[i]);
  }

  @inline
  private offer(row: i32, value: f64): void {
    if (this.wanted[row] == 0 || isNaN(value) || this.random.below(this.left[row]--) >= this.wanted[row])
      return;
    changetype<Doubles>(this.sample)[this.places[row]++] = value;
    this.wanted[row]--;
  }

  private countAll(numbers: SiteNumbers): void {
    const dense = numbers.dense;
    this.figures.padTo((1 + dense.length) * FIGURES);
    for (let i = 0; i < dense.length; i++) Survey.count(this.column(1 + i), dense[i]);
    for (let i = 0; i < numbers.rows.length; i++) {
      this.figures.padTo((1 + numbers.rows[i]) * FIGURES);
      Survey.count(this.column(numbers.rows[i]), numbers.values[i]);
    }
  }

  @inline
  private static count(column: Column, value: f64): void {
    if (isNaN(value)) {
      column.isMeasure = 1;
      return;
    }
    if (column.count == 0 || value < column.least) column.least = value;
    if (column.count == 0 || value > column.most) column.most = value;
    column.count += 1;
    if (value == 0) return;
    if (value != 1) column.isMeasure = 1;
    column.sumOfSquares += value * value;
    column.nonZero += 1;
  }
}
