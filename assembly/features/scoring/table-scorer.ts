import { Row } from '../../numeric/simd';
import { Ints } from '../../numeric/vector';
import { Store } from '../store/store';
import { Accumulator } from '../weights/accumulate';
import { CACHED_SLOTS, Prefetcher } from '../weights/prefetch';
import { Scorer } from './scorer';

/** Scores a site by summing the rows of its attributes, in the store's active weights. */
export class TableScorer extends Scorer {
  protected readonly accumulator: Accumulator = new Accumulator();
  private readonly prefetcher: Prefetcher = new Prefetcher();

  constructor(protected readonly store: Store) {
    super();
  }

  prefetch(sites: Ints): void {
    const store = this.store;
    if (store.weights.size <= CACHED_SLOTS || store.source) return;
    // Training makes rows as it needs them, so the common ones come first, and stay in the cache.
    const firstSlot = store.isLearning ? CACHED_SLOTS : 0;
    for (let i = 0; i < sites.length; i++) {
      const site = store.site(sites[i]);
      const table = store.tables[site.table];
      if (table.isNarrow) this.prefetcher.note(table, store.namedRows(site), site.rowCount, firstSlot);
    }
    this.prefetcher.fetch(store.weights.active.data);
  }

  scoreSite(site: i32, scores: usize): void {
    const store = this.store;
    const row = scores + Row.bytes(store.site(site).offset);
    const source = store.source;
    if (source && !store.isLearning && source.score(store.site(site), row)) return;
    const table = store.open(site);
    if (table.isNarrow && store.hasOnlyOnes)
      Accumulator.sumOnes(table, store.weights.active.data, store.rows, store.count, row);
    else this.accumulator.run(table, store.weights.active.data, store.rows, store.values, store.count, row);
  }
}
