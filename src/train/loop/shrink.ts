// Spends what a run leaves of `tolerance` on a smaller model. The dual bounds the optimum whatever the weights are, so
// only the primal has to be worked out again.

import type { Core } from '../../../bindings/core';
import { SIZE_BIN_SHIFT } from '../../../bindings/exports';
import { sumOf } from '../../base/values';

/** A model with fewer weights is small as it is. */
const LEAST_WEIGHTS = 50_000;
/** Dropping a share of Σ|w|ᵖ is expected to raise the primal by at most this many times that share of the penalty. */
const RISE_FACTOR = 3;
/** However much of the tolerance is left, the share is no larger. */
const MOST_DROPPED = 0.01;
/** By p. With a smaller share, a model can be half again the size that a further pass would give it. */
const LEAST_DROPPED = { 1: 0.00025, 2: 0.002 };
/** Each try costs about as much as a certificate. */
const TRIES = 3;
const BINS_PER_OCTAVE = 1 << (23 - SIZE_BIN_SHIFT);
const LARGEST_16_BITS = 2 ** 15 - 1;

const leastSizeIn = (bin: number): number => new Float32Array(Int32Array.of(bin << SIZE_BIN_SHIFT).buffer)[0];

/** How many of the first bins have no more than `share` of the total. */
function binsWithin(masses: readonly number[], share: number): number {
  let left = share * sumOf(masses);
  return masses.findIndex((mass) => {
    left -= mass;
    return left < 0;
  });
}

/**
 * Drops and rounds the core's weights so that the primal rises by no more than `slack`, as `measureRise` finds. Near the
 * optimum the rise grows with the `power` p of the change: 2 for a smooth loss, and 1 for the hinge. If the solver
 * `mayGoOn` and there is little slack, nothing is tried.
 */
export async function shrink(
  core: Core,
  { slack, power, mayGoOn }: { slack: number; power: 1 | 2; mayGoOn: boolean },
  measureRise: () => Promise<number>,
): Promise<'shrunk' | 'unchanged' | 'too-soon'> {
  const penalty = core.call.surveyWeights();
  const counts = Array.from(core.ints());
  if (sumOf(counts) < LEAST_WEIGHTS) return 'unchanged';
  let share = Math.min(MOST_DROPPED, slack / (RISE_FACTOR * Math.abs(penalty)));
  if (mayGoOn && share < LEAST_DROPPED[power]) return 'too-soon';
  if (!(slack > 0)) return 'unchanged';
  const masses = counts.map((count, bin) => count && count * leastSizeIn(bin + 1) ** power);
  const largest = leastSizeIn(counts.map(Boolean).lastIndexOf(true) + 1);
  let fits = false;
  for (let left = TRIES; left > 0 && !fits; left--) {
    const bins = binsWithin(masses, share);
    // The largest power of two up to half the threshold.
    const step = leastSizeIn(bins - (bins % BINS_PER_OCTAVE)) / 2;
    const gains = largest <= LARGEST_16_BITS * step || sumOf(counts.slice(0, bins)) > sumOf(counts) / 2;
    if (!gains || !core.call.shrinkWeights(leastSizeIn(bins), step)) break;
    const rise = await measureRise();
    fits = rise < slack;
    share *= slack / rise / 4;
  }
  core.call.endShrinking(!fits);
  return fits ? 'shrunk' : 'unchanged';
}
