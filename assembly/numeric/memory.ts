import { outOfMemory } from '../host';

/** The allocator refuses blocks of 1 GiB. */
export const MAX_BLOCK_BYTES: i64 = 1000 << 20;
/** Leaves room for fragmentation below the 4 GiB that wasm can address. */
const MAX_TOTAL_BYTES: i64 = 3000 << 20;

let bytesInUse: i64 = 0;

export function hasRoomFor(bytes: i64): bool {
  return bytesInUse + bytes <= MAX_TOTAL_BYTES;
}

/** Refuses a job that would take `bytes` more, in blocks of any size. */
export function requireTotal(bytes: i64): void {
  if (!hasRoomFor(bytes)) outOfMemory(<f64>bytes, <f64>bytesInUse);
}

export function allocate(bytes: i64): usize {
  if (bytes > MAX_BLOCK_BYTES) outOfMemory(<f64>bytes, <f64>bytesInUse);
  requireTotal(bytes);
  bytesInUse += bytes;
  return heap.alloc(<usize>bytes);
}

export function release(block: usize, bytes: i64): void {
  bytesInUse -= bytes;
  heap.free(block);
}

/** `count` as an i32, after checking that so many floats fit in one block. */
export function floatCount(count: i64): i32 {
  if (count * 4 > MAX_BLOCK_BYTES) outOfMemory(<f64>count * 4, <f64>bytesInUse);
  return <i32>count;
}
