import { NumberSink, SiteNumbers } from '../../features/numbers/site-numbers';
import { Store } from '../../features/store/store';
import { Row } from '../../numeric/simd';
import { Doubles, Ints } from '../../numeric/vector';

/** The numbers are held in pages of so many words, for one vector would leave behind each block that it outgrew. */
const PAGE_WORDS = 1 << 19;

/** A record's first word has its site's distance from the last, and these flags below that. */
const IS_WIDE = 1;
const REPEATS_ROWS = 2;
const REPEATS_BITS = 4;
const FLAG_BITS = 3;

function areEqual(list: Ints, other: Ints): bool {
  return list.length == other.length && memory.compare(list.data, other.data, 4 * list.length) == 0;
}

/**
 * The numbers of a run of sites. After its first word, a record has a counted list of the rows of its named numbers,
 * and one of words with a bit for each component that is not 0. Either is left out if it is that of the record before, as
 * in a table. The values follow as f32, unless any would be rounded.
 */
class Page {
  readonly words: Ints = new Ints();
  private word: i32 = 0;
  /** Of the record last written or read. */
  private site: i32 = 0;
  private readonly rows: Ints = new Ints();
  private readonly bits: Ints = new Ints();

  add(site: i32, rows: Ints, bits: Ints, values: Doubles): void {
    const words = this.words;
    let isWide = false;
    for (let i = 0; i < values.length && !isWide; i++) isWide = abs(<f64>(<f32>values[i]) - values[i]) > 0;
    const repeats =
      (areEqual(rows, this.rows) ? REPEATS_ROWS : 0) | (areEqual(bits, this.bits) ? REPEATS_BITS : 0);
    words.push(((site - this.site) << FLAG_BITS) | repeats | (isWide ? IS_WIDE : 0));
    this.site = site;
    if (!(repeats & REPEATS_ROWS)) this.writeList(rows, this.rows);
    if (!(repeats & REPEATS_BITS)) this.writeList(bits, this.bits);
    if (isWide) {
      words.appendShort(values.data, 2 * values.length);
      return;
    }
    const floats = words.extend(values.length);
    for (let i = 0; i < values.length; i++) Row.set(floats, i, <f32>values[i]);
  }

  rewind(): void {
    this.word = this.site = this.rows.length = this.bits.length = 0;
  }

  /** The site that `read` would read, or −1 at the end. */
  get nextSite(): i32 {
    return this.word < this.words.length ? this.site + (this.words[this.word] >>> FLAG_BITS) : -1;
  }

  read(numbers: SiteNumbers, width: i32): void {
    const flags = this.words[this.word++];
    const rows = this.rows;
    const isWide = (flags & IS_WIDE) != 0;
    const step: usize = isWide ? 8 : 4;
    this.site += flags >>> FLAG_BITS;
    if (!(flags & REPEATS_ROWS)) this.readList(rows);
    if (!(flags & REPEATS_BITS)) this.readList(this.bits);
    let at = this.words.at(this.word);
    numbers.rows.appendShort(rows.data, rows.length);
    const named = numbers.values.extend(rows.length);
    for (let i = 0; i < rows.length; i++, at += step) store<f64>(named + 8 * i, Page.valueAt(at, isWide));
    numbers.dense.zeros(width);
    for (let i = 0; i < this.bits.length; i++) {
      for (let bits = this.bits[i]; bits != 0; bits &= bits - 1, at += step)
        numbers.dense[32 * i + ctz(bits)] = Page.valueAt(at, isWide);
    }
    this.word = <i32>((at - this.words.data) >> 2);
  }

  @inline
  private static valueAt(at: usize, isWide: bool): f64 {
    return isWide ? load<f64>(at) : <f64>load<f32>(at);
  }

  private writeList(list: Ints, last: Ints): void {
    this.words.push(list.length);
    this.words.appendShort(list.data, list.length);
    last.length = 0;
    last.appendShort(list.data, list.length);
  }

  private readList(list: Ints): void {
    list.length = 0;
    list.appendShort(this.words.at(this.word + 1), this.words[this.word]);
    this.word += 1 + list.length;
  }
}

/** The pages of one table. */
class Pages {
  readonly all: Page[] = [new Page()];
  /** The one being read. */
  place: i32 = 0;

  rewind(): void {
    this.place = 0;
    this.all[0].rewind();
  }
}

/** Keeps the numbers of the training data as they were given, until their scales are known. */
export class HeldNumbers extends NumberSink {
  private readonly numbers: SiteNumbers = new SiteNumbers();
  private readonly tables: Pages[] = [];
  /** Of the site being added: its named numbers and its components that are not 0, and a bit for each of those. */
  private readonly values: Doubles = new Doubles();
  private readonly bits: Ints = new Ints();

  constructor(private readonly store: Store) {
    super();
  }

  take(site: i32, numbers: SiteNumbers): void {
    const count = numbers.rows.length + numbers.dense.length;
    if (count == 0) return;
    const pages = this.pagesOf(this.store.site(site).table).all;
    this.gather(numbers);
    let page = pages[pages.length - 1];
    if (page.words.length > 0 && page.words.length + 3 * (1 + count) > PAGE_WORDS) {
      page = new Page();
      page.words.reserve(PAGE_WORDS);
      pages.push(page);
    }
    page.add(site, numbers.rows, this.bits, this.values);
  }

  private pagesOf(table: i32): Pages {
    while (this.tables.length <= table) this.tables.push(new Pages());
    return this.tables[table];
  }

  /** Fills `values` and `bits`. */
  private gather(numbers: SiteNumbers): void {
    const dense = numbers.dense;
    const values = this.values;
    values.length = this.bits.length = 0;
    values.appendShort(numbers.values.data, numbers.rows.length);
    let end = values.extend(dense.length);
    for (let first = 0; first < dense.length; first += 32) {
      let bits = 0;
      for (let i = first, last = min(first + 32, dense.length); i < last; i++) {
        const isKept = i32(dense[i] != 0);
        store<f64>(end, dense[i]);
        end += isKept << 3;
        bits |= isKept << (i - first);
      }
      this.bits.push(bits);
    }
    values.length = <i32>((end - values.data) >> 3);
  }

  rewind(table: i32): void {
    this.pagesOf(table).rewind();
  }

  /** After `rewind`, the table's sites are opened in order, and none is left out. */
  open(site: i32): SiteNumbers {
    const numbers = this.numbers;
    const table = this.store.site(site).table;
    const pages = this.tables[table];
    numbers.rows.length = numbers.values.length = numbers.dense.length = 0;
    // A site that was extended has several records.
    while (pages.all[pages.place].nextSite == site) {
      const page = pages.all[pages.place];
      page.read(numbers, this.store.tables[table].denseWidth);
      if (page.nextSite < 0 && pages.place + 1 < pages.all.length) pages.all[++pages.place].rewind();
    }
    return numbers;
  }

  hasNumbers(table: i32): bool {
    return this.pagesOf(table).all[0].words.length > 0;
  }

  /** Hands each site of a table its numbers. A page is freed once it is read, so the store grows into its memory. */
  release(table: i32, sink: NumberSink): void {
    const store = this.store;
    const pages = this.pagesOf(table);
    pages.rewind();
    for (let site = 0, freed = 0; site < store.siteCount; site++) {
      if (store.site(site).table != table) continue;
      const numbers = this.open(site);
      while (freed < pages.place) pages.all[freed++].words.free();
      store.reopen(site);
      sink.take(site, numbers);
      if (site > 0) store.shareRows(site, site - 1);
    }
    pages.all[pages.place].words.free();
  }
}
