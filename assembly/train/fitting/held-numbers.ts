import { NumberSink, SiteNumbers } from '../../features/numbers/site-numbers';
import { Store } from '../../features/store/store';
import { Doubles, Ints } from '../../numeric/vector';

/** The numbers are held in pages of about so many, for one vector would leave behind each block that it outgrew. */
const PAGE_SIZE = 1 << 19;
/** After this share of the sites have their numbers, the store makes room for the rest. */
const SAMPLED_SHARE = 0.125;

/** The numbers of a run of sites. */
class Page {
  /**
   * For each site that has any: its index, its count of named numbers, their rows, and a bit for each component that is
   * not 0. Where the rows are those of the site before, as in a table, the count is negated and they are left out.
   */
  readonly words: Ints = new Ints();
  readonly values: Doubles = new Doubles();
  /** Where the count and the rows that were last listed stand among the words, or 0. */
  private listed: i32 = 0;
  private word: i32 = 0;
  private value: i32 = 0;

  add(site: i32, numbers: SiteNumbers): void {
    const dense = numbers.dense;
    const count = numbers.rows.length;
    const words = this.words;
    words.push(site);
    if (this.repeats(numbers.rows)) words.push(-count);
    else {
      this.listed = words.length;
      words.push(count);
      words.append(numbers.rows.data, count);
    }
    this.values.append(numbers.values.data, count);
    let end = this.values.extend(dense.length);
    for (let first = 0; first < dense.length; first += 32) {
      let bits = 0;
      for (let i = first, last = min(first + 32, dense.length); i < last; i++) {
        const isKept = i32(dense[i] != 0);
        store<f64>(end, dense[i]);
        end += isKept << 3;
        bits |= isKept << (i - first);
      }
      words.push(bits);
    }
    this.values.length = <i32>((end - this.values.data) >> 3);
  }

  private repeats(rows: Ints): bool {
    if (this.listed == 0 || this.words[this.listed] != rows.length) return false;
    for (let i = 0; i < rows.length; i++) if (this.words[this.listed + 1 + i] != rows[i]) return false;
    return true;
  }

  rewind(): void {
    this.word = this.value = 0;
  }

  /** The site that `read` would read, or −1 at the end. */
  get nextSite(): i32 {
    return this.word < this.words.length ? this.words[this.word] : -1;
  }

  read(numbers: SiteNumbers, width: i32): void {
    const words = this.words;
    const signed = words[this.word + 1];
    const count = abs(signed);
    if (signed > 0) this.listed = this.word + 1;
    numbers.rows.append(words.at(this.listed + 1), count);
    numbers.values.append(this.values.at(this.value), count);
    this.word += 2 + max(0, signed);
    this.value += count;
    numbers.dense.zeros(width);
    for (let first = 0; first < width; first += 32) {
      for (let bits = words[this.word++]; bits != 0; bits &= bits - 1)
        numbers.dense[first + ctz(bits)] = this.values[this.value++];
    }
  }
}

/** Keeps the numbers of the training data as they were given, until their scales are known. */
export class HeldNumbers extends NumberSink {
  private readonly numbers: SiteNumbers = new SiteNumbers();
  private readonly pages: Page[] = [new Page()];
  /** A bit for each table that has numbers. */
  private tables: i32 = 0;
  private pageRead: i32 = 0;

  constructor(private readonly store: Store) {
    super();
  }

  take(site: i32, numbers: SiteNumbers): void {
    const count = numbers.rows.length + numbers.dense.length;
    if (count == 0) return;
    this.tables |= 1 << this.store.site(site).table;
    let page = this.pages[this.pages.length - 1];
    if (page.values.length > 0 && page.values.length + count > PAGE_SIZE) {
      const wordCount = page.words.length;
      page = new Page();
      page.words.reserve(wordCount + (wordCount >> 4));
      page.values.reserve(PAGE_SIZE);
      this.pages.push(page);
    }
    page.add(site, numbers);
  }

  /** Sites are opened in order, from 0, and none is left out. */
  open(site: i32): SiteNumbers {
    const numbers = this.numbers;
    const pages = this.pages;
    if (site == 0) {
      this.pageRead = 0;
      pages[0].rewind();
    }
    numbers.rows.length = numbers.values.length = numbers.dense.length = 0;
    // A site that was extended has several records.
    while (pages[this.pageRead].nextSite == site) {
      const page = pages[this.pageRead];
      page.read(numbers, this.store.tables[this.store.site(site).table].denseWidth);
      if (page.nextSite < 0 && this.pageRead + 1 < pages.length) pages[++this.pageRead].rewind();
    }
    return numbers;
  }

  hasNumbers(table: i32): bool {
    return (this.tables & (1 << table)) != 0;
  }

  /** Hands each site of a table its numbers. */
  release(table: i32, sink: NumberSink): void {
    const store = this.store;
    const sampled = <i32>(SAMPLED_SHARE * store.siteCount);
    store.markGrowth();
    for (let site = 0; site < store.siteCount; site++) {
      if (site == sampled) store.expectGrowth(1 / SAMPLED_SHARE);
      const numbers = this.open(site);
      if (store.site(site).table != table) continue;
      store.reopen(site);
      sink.take(site, numbers);
    }
  }

  free(): void {
    for (let i = 0; i < this.pages.length; i++) {
      this.pages[i].words.free();
      this.pages[i].values.free();
    }
  }
}
