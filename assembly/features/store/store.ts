import { floatCount } from '../../numeric/memory';
import { Quad, Row } from '../../numeric/simd';
import { Doubles, Floats, Ints } from '../../numeric/vector';
import { Table } from '../weights/table';
import { Weights } from '../weights/weights';
import { Runs } from './runs';

/** A node, an edge or a shared table: attributes, and through its table a row of states. */
@unmanaged
@final
export class Site {
  table: i32;
  /** Where its states begin among its example's parts. */
  offset: i32;
  firstRow: i32;
  rowCount: i32;
  /** −1 if every value is 1. */
  firstValue: i32;
  /** −1 without a dense vector, and `UNMADE` while the site waits for its `SiteSource`. */
  firstDense: i32;
}

const SITE_WORDS = 6;
const UNMADE = -2;
/** In training, made sites keep their rows until these number so many. The rest are made anew at each use. */
const MOST_KEPT_ROWS = 100 << 20;

/** Makes the attributes of sites on demand, where they would be too many to store. They all have one value. */
export abstract class SiteSource {
  constructor(readonly value: f32) {}

  /** Writes the rows of a site from what `addMadeSite` left in `firstRow` and `firstValue`, and returns their count. */
  abstract make(site: Site, rows: usize): i32;
  /** Writes a site's scores without listing its rows, if it can. */
  abstract score(site: Site, scores: usize): bool;
  /** Leaves out from now on the attributes that occur fewer than `minCount` times. */
  abstract dropRare(minCount: i32): void;
}

/** The examples: each a run of sites, of which the first are its nodes. */
export class Store {
  readonly weights: Weights = new Weights();
  readonly tables: Table[] = [];
  /** Whether new attributes enter the vocabulary, as in training, or are ignored. */
  isLearning: bool = true;
  readonly exampleWeights: Doubles = new Doubles();
  /** From here on, sites repeat earlier ones and say nothing of how common an attribute is. */
  firstRepeatedSite: i32 = i32.MAX_VALUE;
  /** A store with a source has only sites that it makes. */
  source: SiteSource | null = null;

  /** The most rows that a site of the `source` has. */
  mostMadeRows: i32 = 0;

  /** The attributes of the site last opened: `count` row numbers and as many values. */
  rows: usize = 0;
  values: usize = 0;
  count: i32 = 0;

  private readonly siteStarts: Ints = new Ints();
  private readonly nodeStarts: Ints = new Ints();
  private readonly partCounts: Ints = new Ints();
  private readonly sites: Ints = new Ints();
  private readonly allRows: Ints = new Ints();
  private readonly allValues: Runs = new Runs();
  private readonly allDense: Runs = new Runs();
  private readonly ones: Floats = new Floats();
  private readonly joinedRows: Ints = new Ints();
  private readonly joinedValues: Floats = new Floats();
  /** A run of as many of the source's value as any of its sites has rows. */
  private firstMadeValue: i32 = 0;

  constructor() {
    this.clear();
  }

  table(index: i32): Table {
    while (this.tables.length <= index) this.tables.push(new Table(this.weights));
    return this.tables[index];
  }

  /** Forgets the examples and keeps the tables. */
  clear(): void {
    this.siteStarts.zeros(1);
    this.nodeStarts.zeros(1);
    this.partCounts.length = this.exampleWeights.length = this.sites.length = 0;
    this.allRows.length = this.mostMadeRows = 0;
    this.allValues.clear();
    this.allDense.clear();
  }

  get exampleCount(): i32 {
    return this.exampleWeights.length;
  }

  get siteCount(): i32 {
    return this.sites.length / SITE_WORDS;
  }

  firstSite(example: i32): i32 {
    return this.siteStarts[example];
  }

  /** How many nodes the examples before this one have. */
  firstNode(example: i32): i32 {
    return this.nodeStarts[example];
  }

  nodeCount(example: i32): i32 {
    return this.nodeStarts[example + 1] - this.nodeStarts[example];
  }

  /** The length of a vector over the example's parts, padding included. */
  partCount(example: i32): i32 {
    return this.partCounts[example];
  }

  /** For an example of one site, whose features give it more states than its table has. */
  growParts(example: i32, count: i32): void {
    this.partCounts[example] = count;
  }

  site(index: i32): Site {
    return changetype<Site>(this.sites.at(index * SITE_WORDS));
  }

  /** Points `rows`, `values` and `count` at the site's attributes, and returns its table. */
  @inline
  open(index: i32): Table {
    const site = this.site(index);
    const table = this.tables[site.table];
    this.rows = this.namedRows(site);
    this.values = site.firstValue < 0 ? this.ones.data : Runs.at(site.firstValue);
    this.count = site.rowCount;
    if (site.firstDense != -1) this.complete(site, table);
    return table;
  }

  /** The address of a stored site's `rowCount` rows. */
  namedRows(site: Site): usize {
    return this.allRows.at(site.firstRow);
  }

  /** Whether every value of the open site is 1. */
  get hasOnlyOnes(): bool {
    return this.values == this.ones.data;
  }

  row(index: i32): i32 {
    return load<i32>(this.rows + ((<usize>index) << 2));
  }

  value(index: i32): f32 {
    return load<f32>(this.values + ((<usize>index) << 2));
  }

  /** Starts a site. Attributes go to it until the next one starts. */
  beginSite(table: i32): Site {
    const site = changetype<Site>(this.sites.extend(SITE_WORDS));
    site.table = table;
    site.firstRow = this.allRows.length;
    site.rowCount = 0;
    site.firstValue = site.firstDense = -1;
    return site;
  }

  /** Moves a site's attributes to the end, so that `add` can give it more. */
  reopen(index: i32): Site {
    const site = this.site(index);
    const count = site.rowCount;
    const rows = this.allRows.extend(count);
    memory.copy(rows, this.allRows.at(site.firstRow), 4 * count);
    site.firstRow = this.allRows.length - count;
    if (site.firstValue >= 0) site.firstValue = this.allValues.add(Runs.at(site.firstValue), count);
    return site;
  }

  /** Lets the site last reopened use the rows of another, if they are the same. Named rows never are, for `dropRare` moves them. */
  shareRows(index: i32, otherIndex: i32): void {
    const site = this.site(index);
    const other = this.site(otherIndex);
    if (site.table != other.table || site.rowCount != other.rowCount) return;
    const firstNamedRow = this.tables[site.table].firstNamedRow;
    for (let i = site.rowCount - 1; i >= 0; i--) {
      const row = this.allRows[site.firstRow + i];
      if (row >= firstNamedRow || row != this.allRows[other.firstRow + i]) return;
    }
    this.allRows.length = site.firstRow;
    site.firstRow = other.firstRow;
  }

  /** Adds a site for `source` to make from two numbers of its own. Until it is kept, `rowCount` is only a bound. */
  addMadeSite(table: i32, first: i32, second: i32, mostRows: i32): void {
    const site = this.beginSite(table);
    site.firstRow = first;
    site.firstValue = second;
    site.rowCount = mostRows;
    site.firstDense = UNMADE;
    if (mostRows <= this.mostMadeRows) return;
    this.mostMadeRows = mostRows;
    this.firstMadeValue = this.allValues.extend(0, mostRows);
    for (let i = 0; i < mostRows; i++)
      Row.set(Runs.at(this.firstMadeValue), i, changetype<SiteSource>(this.source).value);
  }

  @inline
  add(site: Site, row: i32, value: f32): void {
    if (value != 1 && site.firstValue < 0) this.listValues(site);
    if (site.firstValue >= 0) {
      site.firstValue = this.allValues.extend(site.rowCount, 1);
      Row.set(Runs.at(site.firstValue), site.rowCount, value);
    }
    this.allRows.push(row);
    if (++site.rowCount > this.ones.length) this.growOnes(site.rowCount);
  }

  /** Gives a site whose values are all 1 the named attributes with these ids, each of value 1. −1 is skipped. */
  addNamed(site: Site, ids: usize, count: i32): void {
    const firstNamedRow = this.tables[site.table].firstNamedRow;
    const rows = this.allRows.extend(count);
    let known = 0;
    // Four at a time, up to the first that is unknown.
    for (const firsts = i32x4.splat(firstNamedRow); known + 4 <= count; known += 4) {
      const quad = v128.load(ids + 4 * known);
      if (i32x4.bitmask(quad) != 0) break;
      v128.store(rows + 4 * known, i32x4.add(firsts, quad));
    }
    for (let i = known; i < count; i++) {
      const id = load<i32>(ids + 4 * i);
      store<i32>(rows + 4 * known, firstNamedRow + id);
      known += i32(id >= 0);
    }
    site.rowCount += known;
    this.allRows.length = site.firstRow + site.rowCount;
    if (site.rowCount > this.ones.length) this.growOnes(site.rowCount);
  }

  /** Makes one example of the sites added since the last. */
  endExample(nodeCount: i32, weight: f64): void {
    this.nodeStarts.push(this.nodeStarts[this.exampleCount] + nodeCount);
    this.siteStarts.push(this.siteCount);
    this.exampleWeights.push(weight);
  }

  /** Places each site among its example's parts, once the tables have their shapes. */
  layOut(): void {
    this.partCounts.resize(this.exampleCount);
    for (let example = 0; example < this.exampleCount; example++) {
      let parts: i64 = 0;
      for (let index = this.firstSite(example); index < this.firstSite(example + 1); index++) {
        const site = this.site(index);
        site.offset = <i32>parts;
        parts += this.tables[site.table].width;
      }
      this.partCounts[example] = floatCount(parts);
    }
  }

  /** Takes from every site the named attributes of a table that occur fewer than `minCount` times. */
  dropRare(tableIndex: i32, minCount: i32): void {
    const source = this.source;
    if (source) {
      source.dropRare(minCount);
      return;
    }
    const table = this.tables[tableIndex];
    const counts = new Ints();
    counts.zeros(table.rowCount);
    table.droppedRows = 0;
    for (let index = 0; index < min(this.siteCount, this.firstRepeatedSite); index++) {
      const site = this.site(index);
      for (let i = 0; site.table == tableIndex && i < site.rowCount; i++) {
        const row = this.allRows[site.firstRow + i];
        counts[row] = counts[row] + 1;
      }
    }
    for (let index = 0; index < this.siteCount; index++) {
      const site = this.site(index);
      if (site.table != tableIndex) continue;
      let kept = 0;
      for (let i = 0; i < site.rowCount; i++) {
        const row = this.allRows[site.firstRow + i];
        if (row >= table.firstNamedRow && counts[row] < minCount) continue;
        this.allRows[site.firstRow + kept] = row;
        if (site.firstValue >= 0)
          Row.set(Runs.at(site.firstValue), kept, Row.get(Runs.at(site.firstValue), i));
        kept++;
      }
      site.rowCount = kept;
    }
    for (let row = table.firstNamedRow; row < table.rowCount; row++)
      table.droppedRows += i32(counts[row] < minCount);
    counts.free();
  }

  /** A vector that is mostly zeros is smaller and quicker as (row, value) pairs. */
  addDense(site: Site, vector: usize, width: i32): void {
    let nonZero = 0;
    for (let i = 0; i < width; i += 4) {
      const quad = Quad.keepFirst(v128.load(vector + 4 * i), width - i);
      nonZero += popcnt(i32x4.bitmask(f32x4.ne(quad, f32x4.splat(0))));
    }
    if (2 * nonZero > width) {
      site.firstDense = this.allDense.add(vector, width);
      return;
    }
    for (let i = 0; i < width; i++) {
      const value = load<f32>(vector + 4 * i);
      if (value != 0) this.add(site, 1 + i, value);
    }
  }

  /** Makes room for `count` components of dense vectors, and returns the `firstDense` of the first. */
  extendDense(count: i32): i32 {
    return this.allDense.extend(0, count);
  }

  denseAt(index: i32): usize {
    return Runs.at(index);
  }

  /** For a site whose values have all been 1 so far. */
  private listValues(site: Site): void {
    site.firstValue = this.allValues.add(this.ones.data, site.rowCount);
  }

  private growOnes(count: i32): void {
    while (this.ones.length < count) this.ones.push(1);
  }

  private complete(site: Site, table: Table): void {
    if (site.firstDense >= 0) {
      this.joinDense(Runs.at(site.firstDense), table.denseWidth);
      return;
    }
    this.rows = this.joinedRows.resize(site.rowCount);
    this.values = Runs.at(this.firstMadeValue);
    this.count = changetype<SiteSource>(this.source).make(site, this.rows);
    if (!this.isLearning || this.allRows.length > MOST_KEPT_ROWS) return;
    site.firstRow = this.allRows.length;
    site.rowCount = this.count;
    site.firstValue = this.firstMadeValue;
    site.firstDense = -1;
    this.allRows.append(this.rows, this.count);
  }

  private joinDense(vector: usize, width: i32): void {
    const rows = this.joinedRows.resize(width + 4);
    for (let i = 0; i < width; i += 4) v128.store(rows + 4 * i, i32x4.add(i32x4.splat(i), i32x4(1, 2, 3, 4)));
    this.joinedRows.length = width;
    this.joinedRows.appendShort(this.rows, this.count);
    this.joinedValues.length = 0;
    this.joinedValues.appendShort(vector, width);
    this.joinedValues.appendShort(this.values, this.count);
    this.rows = this.joinedRows.data;
    this.values = this.joinedValues.data;
    this.count += width;
  }
}
