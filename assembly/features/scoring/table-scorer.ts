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

  scoreSites(start: i32, end: i32, scores: usize): void {
    if (!this.store.source || !this.store.isLearning) super.scoreSites(start, end, scores);
    else
      for (let site = start; site < end; site++)
        if (!this.scoreQuad(site, scores)) this.scoreSite(site, scores);
  }

  /** Scores a made site if its row is one quad, which is too little work for the calls of `scoreSite`. */
  @inline
  scoreQuad(index: i32, scores: usize): bool {
    const store = this.store;
    const table = store.tables[store.site(index).table];
    if (!table.isOneQuad) return false;
    store.open(index);
    const weights = store.weights.active.data;
    const handles = table.handles.data;
    let sum = f32x4.splat(0);
    for (let at = store.rows, end = at + Row.bytes(store.count); at < end; at += 4)
      sum = f32x4.add(sum, v128.load(weights + Row.bytes(load<i32>(handles + Row.bytes(load<i32>(at))))));
    v128.store(scores + Row.bytes(store.site(index).offset), f32x4.mul(sum, v128.load32_splat(store.values)));
    return true;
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
