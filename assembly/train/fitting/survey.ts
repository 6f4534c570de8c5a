// What the host needs to know of the held numbers of one table in order to choose their scales.

import { Store } from '../../features/store/store';
import { Random } from '../../numeric/random';
import { Doubles, Ints } from '../../numeric/vector';
import { HeldNumbers } from './held-numbers';

/** The figures of a column, in the order in which `summarise` lists them after its row. */
enum Figure {
  Count,
  Least,
  Most,
  SumOfSquares,
  NonZero,
  /** 1 if it has a value that is neither 0 nor 1, or a missing component. */
  IsMeasure,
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
      if (figures[row * FIGURES + Figure.IsMeasure] == 0) continue;
      result.push(row);
      result.append(figures.at(row * FIGURES), Figure.IsMeasure);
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
      this.left[row] = <i32>this.figures[row * FIGURES + Figure.Count];
      this.wanted[row] = min(size, this.left[row]);
      result.push(this.wanted[row]);
      this.places[row] = result.length;
      result.extend(this.wanted[row]);
    }
    this.sample = result;
    this.visit();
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
        for (let i = 0; i < numbers.dense.length; i++) this.note(1 + i, numbers.dense[i]);
        for (let i = 0; i < numbers.rows.length; i++) this.note(numbers.rows[i], numbers.values[i]);
      }
    }
  }

  @inline
  private note(row: i32, value: f64): void {
    const sample = this.sample;
    if (!sample) this.count(row, value);
    else if (
      this.wanted[row] > 0 &&
      !isNaN(value) &&
      this.random.below(this.left[row]--) < this.wanted[row]
    ) {
      sample[this.places[row]++] = value;
      this.wanted[row]--;
    }
  }

  @inline
  private count(row: i32, value: f64): void {
    const figures = this.figures;
    const first = row * FIGURES;
    figures.padTo(first + FIGURES);
    if (value != 0 && value != 1) figures[first + Figure.IsMeasure] = 1;
    if (isNaN(value)) return;
    const isFirst = figures[first + Figure.Count] == 0;
    figures[first + Figure.Count] += 1;
    if (isFirst || value < figures[first + Figure.Least]) figures[first + Figure.Least] = value;
    if (isFirst || value > figures[first + Figure.Most]) figures[first + Figure.Most] = value;
    figures[first + Figure.SumOfSquares] += value * value;
    figures[first + Figure.NonZero] += f64(value != 0);
  }
}
