// The assignment problem on a full table of costs, after Jonker and Volgenant: give each row a column of its own at the
// least total cost. Each column has a price v, and every assigned row holds a column where c(i, j) − v(j) is least.
// One row after another is assigned along a shortest path to a free column, which keeps that true.

import { Random } from '../../numeric/random';
import { Doubles, Ints } from '../../numeric/vector';
import { BLOCK, CostTable } from './cost-table';
import { NONE } from './matching';

const BLOCK_BYTES: usize = 8 * BLOCK;

export class Assignment {
  /** It may not have more rows than columns, and ∞ forbids a cell. */
  readonly table: CostTable = new CostTable();
  /** The column of each row, or NONE. */
  readonly columnOf: Ints = new Ints();
  private readonly rowOf: Ints = new Ints();
  private readonly freeColumns: Ints = new Ints();
  /** Of each free column in that list. */
  private readonly places: Ints = new Ints();
  private readonly order: Ints = new Ints();
  /** −∞ for padding and for the columns that a search has passed, so that nothing reaches them. */
  private readonly prices: Doubles = new Doubles();
  private readonly distances: Doubles = new Doubles();

  // For each step of a search: the row scanned and the distance that its costs are added to. Then the column that was
  // nearest, its distance and its price.
  private readonly stepRows: Ints = new Ints();
  private readonly stepBases: Doubles = new Doubles();
  private readonly stepColumns: Ints = new Ints();
  private readonly stepDistances: Doubles = new Doubles();
  private readonly stepPrices: Doubles = new Doubles();

  /** Returns false if the rows cannot all be assigned. */
  run(): bool {
    const rows = this.table.rows;
    this.columnOf.minusOnes(rows);
    this.rowOf.minusOnes(this.table.columns);
    this.freeColumns.length = this.order.length = 0;
    this.places.resize(this.table.columns);
    for (let column = this.table.columns - 1; column >= 0; column--) {
      this.places[column] = this.freeColumns.length;
      this.freeColumns.push(column);
    }
    for (let row = 0; row < rows; row++) this.order.push(row);
    // On two sorted lists, taking the rows in order makes every path long.
    new Random(1).shuffle(this.order);
    if (!this.setPrices()) return false;
    for (let turn = 0; turn < rows && rows == this.table.columns; turn++) this.takeCheapest(this.order[turn]);
    for (let turn = 0; turn < rows; turn++) {
      if (this.columnOf[this.order[turn]] != NONE) continue;
      if (!this.search(this.order[turn])) return false;
      this.augment();
    }
    return true;
  }

  /** If every column will be taken, each starts at its least cost. Otherwise the free ones must share one price. */
  private setPrices(): bool {
    const prices = this.prices;
    prices.zeros(this.table.stride);
    if (this.table.rows == this.table.columns) {
      this.clearDistances();
      for (let row = 0; row < this.table.columns; row++) this.scan(row, 0);
      prices.copy(this.distances);
      prices.length = this.table.columns;
      if (prices.includes(Infinity)) return false;
      this.levelIfTied();
    }
    for (let column = this.table.columns; column < this.table.stride; column++) prices[column] = -Infinity;
    return true;
  }

  /** Where the least costs often tie, a dear column would be tight for every row, and each search would pass its holder. */
  private levelIfTied(): void {
    const prices = this.prices;
    let ties = 0;
    let least = prices[0];
    for (let column = 1; column < prices.length; column++) {
      ties += i32(prices[column] == prices[column - 1]);
      least = min(least, prices[column]);
    }
    if (4 * ties > prices.length)
      for (let column = 0; column < prices.length; column++) prices[column] = least;
  }

  /** Gives the row a free column whose price is its cost, if there is one. No cost is below a price, so that needs no search. */
  private takeCheapest(row: i32): void {
    const free = this.freeColumns;
    for (let place = free.length - 1; place >= 0; place--) {
      const column = free[place];
      if (this.table.cost(row, column) != this.prices[column]) continue;
      this.removeFree(column);
      this.rowOf[column] = row;
      this.columnOf[row] = column;
      return;
    }
  }

  private removeFree(column: i32): void {
    const free = this.freeColumns;
    const place = this.places[column];
    free[place] = free[--free.length];
    this.places[free[place]] = place;
  }

  private clearDistances(): void {
    const start = this.distances.resize(this.table.stride);
    for (let at = start, end = this.distances.at(this.table.stride); at < end; at += 16)
      v128.store(at, f64x2.splat(Infinity));
  }

  /** Dijkstra's search from a row to the nearest free column. */
  private search(root: i32): bool {
    const distances = this.distances;
    this.clearDistances();
    this.stepRows.length = this.stepBases.length = 0;
    this.stepColumns.length = this.stepDistances.length = this.stepPrices.length = 0;
    for (let row = root, base: f64 = 0; row != NONE; ) {
      const column = this.preferFree(this.scan(row, base));
      const distance = distances[column];
      const price = this.prices[column];
      if (!isFinite(distance)) return false;
      this.stepRows.push(row);
      this.stepBases.push(base);
      this.stepColumns.push(column);
      this.stepDistances.push(distance);
      this.stepPrices.push(price);
      row = this.rowOf[column];
      if (row == NONE) break;
      base = distance - (this.table.cost(row, column) - price);
      distances[column] = Infinity;
      this.prices[column] = -Infinity;
    }
    return true;
  }

  /** Lowers each column's distance to base + c(row, j) − v(j), and returns the nearest. */
  private scan(row: i32, base: f64): i32 {
    return this.table.isWide ? this.scanAs<f64>(row, base) : this.scanAs<f32>(row, base);
  }

  private scanAs<Cost>(row: i32, base: f64): i32 {
    let costs = this.table.cell(row, 0);
    const prices = this.prices.data;
    const distances = this.distances.data;
    const bases = f64x2.splat(base);
    let least = f64x2.splat(Infinity);
    let nearest: usize = 0;
    for (
      let at: usize = 0, end = <usize>this.table.stride * 8;
      at < end;
      at += BLOCK_BYTES, costs += BLOCK * sizeof<Cost>()
    ) {
      const first = Assignment.lower<Cost>(costs, prices + at, distances + at, bases, 0);
      const second = Assignment.lower<Cost>(costs, prices + at, distances + at, bases, 16);
      const third = Assignment.lower<Cost>(costs, prices + at, distances + at, bases, 32);
      const fourth = Assignment.lower<Cost>(costs, prices + at, distances + at, bases, 48);
      const pair = f64x2.pmin(f64x2.pmin(first, second), f64x2.pmin(third, fourth));
      if (!v128.any_true(f64x2.lt(pair, least))) continue;
      least = f64x2.pmin(pair, v128.shuffle<f64>(pair, pair, 1, 0));
      nearest = at;
    }
    while (load<f64>(distances + nearest) != f64x2.extract_lane(least, 0)) nearest += 8;
    return <i32>(nearest >> 3);
  }

  @inline
  private static lower<Cost>(costs: usize, prices: usize, distances: usize, bases: v128, at: usize): v128 {
    const pair =
      sizeof<Cost>() == 8
        ? v128.load(costs + at)
        : f64x2.promote_low_f32x4(v128.load64_zero(costs + (at >> 1)));
    const reached = f64x2.add(bases, f64x2.sub(pair, v128.load(prices + at)));
    const lowered = f64x2.pmin(v128.load(distances + at), reached);
    v128.store(distances + at, lowered);
    return lowered;
  }

  /** A free column as near as this one, if there is any, which ends the search early where costs tie. */
  private preferFree(column: i32): i32 {
    if (this.rowOf[column] == NONE) return column;
    const distances = this.distances.data;
    const distance = this.distances[column];
    const free = this.freeColumns;
    for (let at = free.data, end = free.at(free.length); at < end; at += 4)
      if (load<f64>(distances + (load<usize>(at) << 3)) == distance) return load<i32>(at);
    return column;
  }

  /** Moves the prices so that the path found is tight, and shifts the rows along it. */
  private augment(): void {
    const last = this.stepRows.length - 1;
    for (let step = 0; step <= last; step++)
      this.prices[this.stepColumns[step]] =
        this.stepPrices[step] - (this.stepDistances[last] - this.stepDistances[step]);
    this.removeFree(this.stepColumns[last]);
    for (let step = last; step >= 0; step--) {
      const column = this.stepColumns[step];
      step = this.sourceOf(step);
      this.rowOf[column] = this.stepRows[step];
      this.columnOf[this.stepRows[step]] = column;
    }
  }

  /** The step whose row gave this step's column its distance. To look for it is cheaper than to note it in `scan`. */
  private sourceOf(step: i32): i32 {
    const column = this.stepColumns[step];
    for (let source = step; source > 0; source--) {
      const cost = this.table.cost(this.stepRows[source], column);
      if (this.stepBases[source] + (cost - this.stepPrices[step]) == this.stepDistances[step]) return source;
    }
    return 0;
  }
}
