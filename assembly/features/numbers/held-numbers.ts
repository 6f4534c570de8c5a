import { Doubles, Ints } from '../../numeric/vector';
import { Store } from '../store/store';
import { NumberSink, SiteNumbers } from './site-numbers';

/** Keeps the numbers of the training data as they were given, until their scales are known. */
export class HeldNumbers extends NumberSink {
  private readonly numbers: SiteNumbers = new SiteNumbers();
  /** For each site that has any: its index, its count of named numbers, their rows, and a bit for each component that is not 0. */
  private readonly words: Ints = new Ints();
  private readonly values: Doubles = new Doubles();
  /** A bit for each table that has numbers. */
  private tables: i32 = 0;
  private word: i32 = 0;
  private value: i32 = 0;

  constructor(private readonly store: Store) {
    super();
  }

  take(site: i32, numbers: SiteNumbers): void {
    const dense = numbers.dense;
    const count = numbers.rows.length;
    if (count + dense.length == 0) return;
    this.tables |= 1 << this.store.site(site).table;
    this.words.push(site);
    this.words.push(count);
    this.words.append(numbers.rows.data, count);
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
      this.words.push(bits);
    }
    this.values.length = <i32>((end - this.values.data) >> 3);
  }

  /** Sites are opened in order, from 0, and none is left out. */
  open(site: i32): SiteNumbers {
    const numbers = this.numbers;
    const words = this.words;
    if (site == 0) this.word = this.value = 0;
    numbers.rows.length = numbers.values.length = numbers.dense.length = 0;
    // A site that was extended has several records.
    while (this.word < words.length && words[this.word] == site) {
      const count = words[this.word + 1];
      numbers.rows.append(words.at(this.word + 2), count);
      numbers.values.append(this.values.at(this.value), count);
      this.word += 2 + count;
      this.value += count;
      const width = this.store.tables[this.store.site(site).table].denseWidth;
      numbers.dense.zeros(width);
      for (let first = 0; first < width; first += 32) {
        for (let bits = words[this.word++]; bits != 0; bits &= bits - 1)
          numbers.dense[first + ctz(bits)] = this.values[this.value++];
      }
    }
    return numbers;
  }

  hasNumbers(table: i32): bool {
    return (this.tables & (1 << table)) != 0;
  }

  /** Hands each site of a table its numbers. */
  release(table: i32, sink: NumberSink): void {
    const store = this.store;
    for (let site = 0; site < store.siteCount; site++) {
      const numbers = this.open(site);
      if (store.site(site).table != table) continue;
      store.reopen(site);
      sink.take(site, numbers);
    }
  }

  free(): void {
    this.words.free();
    this.values.free();
  }
}
