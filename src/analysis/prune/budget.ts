// Fits a model file into a number of bytes.

import { optionError } from '../../../bindings/errors';
import { type ModelFile, sizeOfFile } from '../../model/file/container';

/** The search ends with a file that leaves no more of the budget unused. */
const SPARE_SHARE = 0.005;
/** Or with two thresholds this near, where many weights are equal. */
const NEAR_RATIO = 1.001;
const MOST_TRIES = 16;
/** A threshold this far below the highest drops nothing that rounding would keep. */
const THRESHOLD_RANGE = 2 ** -18;

interface Fit {
  readonly threshold: number;
  readonly file: ModelFile;
}

/**
 * The file of about the lowest threshold that fits, for files that shrink as it rises. At `highest` they are as small as
 * they can be.
 */
export function fitBudget(fileAt: (threshold: number) => ModelFile, highest: number, bytes: number): Fit {
  const tryAt = (wanted: number): Fit & { size: number } => {
    // The header records it.
    const threshold = Number(wanted.toPrecision(4));
    const file = fileAt(threshold);
    return { threshold, file, size: sizeOfFile(file) };
  };
  let fits = tryAt(highest || 1);
  if (fits.size > bytes) {
    const least = fits.size.toLocaleString('en-US');
    throw optionError(
      `bytes must be at least ${least}, which this model takes without its weights, not ${bytes}`,
    );
  }
  let over = { threshold: fits.threshold * THRESHOLD_RANGE, size: Infinity };
  for (let tries = 0; tries < MOST_TRIES && fits.size < (1 - SPARE_SHARE) * bytes; tries++) {
    // Size is near to a power of the threshold. Large files take long to pack, so those are approached with care.
    const aimed = Math.log(fits.size / ((1 - SPARE_SHARE / 2) * bytes)) / Math.log(fits.size / over.size);
    const share = over.size === Infinity ? (tries + 2) / 8 : Math.min(0.9, Math.max(aimed, 0.1));
    const tried = tryAt(fits.threshold * (over.threshold / fits.threshold) ** share);
    if (tried.size > bytes) over = tried;
    else fits = tried;
    if (fits.threshold <= NEAR_RATIO * over.threshold) break;
  }
  return fits;
}
