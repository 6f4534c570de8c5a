// Takes the state of a training run out and puts it back, and tells one run's data from another's.

import { answer, integers, packet } from '../../io';
import { examples } from '../../predict/predictor';
import { transferItem } from '../state';
import { trainer } from '../trainer';

/** A block ends with the item that takes it past this many words. */
const BLOCK_WORDS = 1 << 20;

/** The result is a block of the state, from the item `first` on. Returns the next block's first item, or 0. */
export function saveState(first: i32): i32 {
  trainer.archive.begin(false);
  trainer.archive.int(first);
  trainer.archive.int(0);
  let end = first;
  let hasMore = true;
  while (hasMore && trainer.archive.words.length < BLOCK_WORDS)
    hasMore = transferItem(trainer.training, end++, trainer.archive);
  trainer.archive.words[1] = end;
  answer<i32>(trainer.archive.words);
  return hasMore ? end : 0;
}

/** Reads a block of `saveState`. They must come in order. */
export function loadState(): void {
  trainer.archive.begin(true);
  for (let item = packet.int(), end = packet.int(); item < end; item++)
    transferItem(trainer.training, item, trainer.archive);
}

function addToDigest(value: u64): void {
  trainer.digest = (trainer.digest ^ value) * 0x9e3779b97f4a7c15;
  trainer.digest ^= trainer.digest >> 32;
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
  store<u64>(integers.resize(2), trainer.digest);
  answer<i32>(integers);
}
