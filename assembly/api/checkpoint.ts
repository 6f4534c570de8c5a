// Takes the state of a training run out and puts it back, and tells one run's data from another's.

import { Archive } from '../numeric/archive';
import { transferItem } from '../train/state';
import { answer, examples, integers, packet } from './state';
import { training } from './training';

/** A block ends with the item that takes it past this many words. */
const BLOCK_WORDS = 1 << 20;

export const archive = new Archive(packet);
let digest: u64 = 0;

export function setArchiveResult(): void {
  answer<i32>(archive.words);
}

/** The result is a block of the state, from the item `first` on. Returns the next block's first item, or 0. */
export function saveState(first: i32): i32 {
  archive.begin(false);
  archive.int(first);
  archive.int(0);
  let end = first;
  let hasMore = true;
  while (hasMore && archive.words.length < BLOCK_WORDS) hasMore = transferItem(training, end++, archive);
  archive.words[1] = end;
  setArchiveResult();
  return hasMore ? end : 0;
}

/** Reads a block of `saveState`. They must come in order. */
export function loadState(): void {
  archive.begin(true);
  for (let item = packet.int(), end = packet.int(); item < end; item++) transferItem(training, item, archive);
}

function addToDigest(value: u64): void {
  digest = (digest ^ value) * 0x9e3779b97f4a7c15;
  digest ^= digest >> 32;
}

/** Takes note of the packet, and leaves it unread. */
export function digestPacket(wordCount: i32): void {
  const words = packet.take(0);
  addToDigest(wordCount);
  for (let i = 0; i < wordCount; i++) addToDigest(load<u32>(words + 4 * i));
}

/** The result is two words that depend on every packet noted, and on the size and weight of each example. */
export function endDigest(): void {
  for (let example = 0; example < examples.exampleCount; example++) {
    addToDigest(examples.nodeCount(example));
    addToDigest(reinterpret<u64>(examples.exampleWeights[example]));
  }
  store<u64>(integers.resize(2), digest);
  answer<i32>(integers);
}
