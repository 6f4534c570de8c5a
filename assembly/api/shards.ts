// One model over shards. The coordinator holds every example and η; a replica holds one shard and a copy of η.

import { layOutRows, transferLayout, Vocabulary } from '../features/layout';
import { WRITING_COPIES } from '../features/table-writer';
import { Floats } from '../numeric/vector';
import { archive, setArchiveResult } from './checkpoint';
import { answer, examples, figures, structure } from './state';
import { keepSeenPairs, linear } from './training';

const vocabulary = new Vocabulary();
/** η as the coordinator last published it. */
const common = new Floats();

/** Reads the names that are new since the last call or, on the coordinator, makes them the result. */
export function transferNames(isReading: bool): void {
  archive.begin(isReading);
  vocabulary.transfer(examples, archive);
  setArchiveResult();
}

/** For the coordinator, in place of `startTraining`: fixes the slots. The result is for `adoptSlots`. */
export function fixSlots(minCount: i32): void {
  if (examples.tables[0].keepsLists) keepSeenPairs();
  // Only the sites know which rows `minCount` has left, but they may have to be made first.
  if (minCount > 1) linear.flatten(1 + WRITING_COPIES);
  examples.weights.require(linear.denseSlots(), 1 + WRITING_COPIES, 0);
  examples.weights.expect(linear.denseSlots());
  layOutRows(examples);
  archive.begin(false);
  transferSlots();
  setArchiveResult();
}

/**
 * For a replica, before `startTraining`. A row that has no slots stays without, so rare attributes need no dropping.
 * Returns the count of slots.
 */
export function adoptSlots(): i32 {
  archive.begin(true);
  transferSlots();
  return examples.weights.size;
}

function transferSlots(): void {
  vocabulary.transfer(examples, archive);
  transferLayout(examples, archive);
  common.zeros(examples.weights.size);
}

/** The result is the entries of η that have changed since it was last published or, if `isWhole`, are not zero. */
export function publishEta(isWhole: bool): void {
  const eta = linear.eta;
  archive.begin(false);
  archive.writeSparse(eta.data, isWhole ? 0 : common.data, eta.length, false);
  common.copyOf(eta.data, eta.length);
  setArchiveResult();
}

/** Reads a result of `publishEta`. */
export function receiveEta(isWhole: bool): void {
  if (isWhole) common.zeros(common.length);
  archive.readSparse(common.data, 0);
}

/** Goes back to the η received. */
export function useCommonEta(): void {
  linear.eta.copyOf(common.data, common.length);
  linear.refresh();
}

/** The relative gap of the last certificate, which only the coordinator knows. */
export function setGap(gap: f64): void {
  structure.gap = gap;
}

/** The result is how far a replica's η has moved from the one received or, after a rebuild, from zero. */
export function reportChange(isRebuilt: bool): void {
  const eta = linear.eta;
  archive.begin(false);
  archive.writeSparse(eta.data, isRebuilt ? 0 : common.data, eta.length, !isRebuilt);
  setArchiveResult();
}

/** Reads the result of `reportChange` from one of so many shards. `settleEta` must follow the last. */
export function addChange(shardCount: i32): void {
  archive.readSparse(linear.eta.data, <f32>1 / <f32>shardCount);
}

export function resetEta(): void {
  linear.resetEta();
}

/** Brings the weights up to η. The result is R(w) and R*(η). */
export function settleEta(): void {
  linear.refresh();
  figures.length = 0;
  figures.push(linear.penalty());
  figures.push(linear.conjugate());
  answer<f64>(figures);
}
