// Makes the weights of a finished run smaller to store. The solver takes no step after any of this, so no slot moves.

import { countBySize, roundWeights } from '../../features/weights/rounding';
import { answer, integers } from '../../io';
import { hasRoomFor } from '../../numeric/memory';
import { Floats } from '../../numeric/vector';
import { trainer } from '../trainer';

export { SIZE_BIN_SHIFT } from '../../features/weights/rounding';

/** The active weights as the solver left them. */
const original = new Floats();

/** The result is the counts of `countBySize`. Returns the penalty R. */
export function surveyWeights(): f64 {
  countBySize(trainer.linear.active, integers);
  answer<i32>(integers);
  return trainer.linear.penalty();
}

/** Makes the active weights a rounding of the solver's. Returns false if there is no room to keep those meanwhile. */
export function shrinkWeights(threshold: f32, step: f32): bool {
  const weights = trainer.linear.active;
  if (original.length == 0) {
    if (!hasRoomFor(5 * <i64>weights.length)) return false;
    original.copy(weights);
  }
  roundWeights(weights.data, original.data, original.length, threshold, step);
  return true;
}

export function endShrinking(restores: bool): void {
  if (restores) memory.copy(trainer.linear.active.data, original.data, 4 * original.length);
  original.free();
}
