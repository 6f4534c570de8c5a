// Makes the weights of a finished run smaller to store. The solver takes no step after any of this.

import { countBySize, roundWeights } from '../../features/weights/rounding';
import { answer, integers } from '../../io';
import { hasRoomFor } from '../../numeric/memory';
import { Floats } from '../../numeric/vector';
import { trainer } from '../trainer';

export { SIZE_BIN_SHIFT } from '../../features/weights/rounding';

/** The result is the counts of `countBySize`. Returns the penalty R. */
export function surveyWeights(): f64 {
  countBySize(trainer.linear.active, integers);
  answer<i32>(integers);
  return trainer.linear.penalty();
}

/** Goes on with a rounded copy of the solver's weights. Returns false if there is no room for one. */
export function shrinkWeights(threshold: f32, step: f32): bool {
  const features = trainer.linear;
  if (!trainer.unshrunk) {
    if (!hasRoomFor(4 * <i64>features.weights.capacity)) return false;
    trainer.unshrunk = features.active;
    features.activate(features.store.weights.newVector());
  }
  const source = changetype<Floats>(trainer.unshrunk);
  roundWeights(features.active.data, source.data, source.length, threshold, step);
  return true;
}

/** Goes back to the solver's weights. */
export function restoreWeights(): void {
  const unshrunk = trainer.unshrunk;
  if (unshrunk) trainer.linear.activate(unshrunk);
}
