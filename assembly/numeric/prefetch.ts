import { Ints } from './vector';

const SINK = memory.data(4);

/** Takes what loads gave that were made only to fill the cache, so that they are not compiled away. */
export function keepLoads(mixed: i32): void {
  store<i32>(SINK, mixed);
}

/**
 * Brings the addresses `base + scale·offset` into the cache. A loop with more to do has room for few loads in flight,
 * and waits for each miss in turn. WebAssembly cannot prefetch, so this one does nothing but load.
 */
export function touchEach(base: usize, offsets: Ints, scale: usize): void {
  let sum = 0;
  for (let at = offsets.data, end = offsets.at(offsets.length); at < end; at += 4)
    sum ^= load<i32>(base + scale * load<usize>(at));
  keepLoads(sum);
}
