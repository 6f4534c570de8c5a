// Opens the sections of a model file where they lie. Each is given by its address and its length in bytes.

import { xxh32 } from '../features/packed/checksum';
import { Section } from '../features/packed/section';
import { PackedScorer } from '../features/scoring/packed-scorer';
import { TfIdf } from '../features/text/tf-idf';
import { packet } from '../io';
import { examples, predictor } from './predictor';

/** What prediction may need besides the file, in bytes. */
const MOST_WORKING_ROOM = 8 << 20;

/** Memory doubles whenever it grows, so a file that is about to come has it grow once, by enough. */
export function expectFile(byteCount: i32): void {
  if (byteCount < 1 << 29) heap.free(heap.alloc(byteCount + 8 * min(byteCount, MOST_WORKING_ROOM / 8)));
}

/** Of the packet's first bytes. */
export function checksum(byteCount: i32): u32 {
  return xxh32(packet.take(0), byteCount);
}

/** The packet stays for good, at the address returned. */
export function keepPacket(): usize {
  return packet.keep();
}

/** Call for each table in turn, once it has its shape and its scales. */
export function openTable(index: i32, start: usize, byteCount: i32): void {
  const table = examples.table(index);
  table.open(new Section(start, byteCount, table.width, table.firstNamedRow, predictor.windowsOf(index)));
  if (index == 0) predictor.scorer = predictor.packed = new PackedScorer(examples);
  examples.isLearning = false;
}

/** `norm` is that of a text's attributes. */
export function openIdf(start: usize, byteCount: i32, norm: f64): void {
  predictor.tfIdf = new TfIdf(examples, new Section(start, byteCount, 4, 1, []), norm);
}

export function openCommonWords(start: usize, byteCount: i32): void {
  predictor.commonWords = new Section(start, byteCount, 4, 1, []);
}

/** Reads a word. */
export function isCommonWord(): bool {
  const length = packet.int();
  return changetype<Section>(predictor.commonWords).find(packet.text(length), length) != 0;
}
