import { blend } from '../../../inference/shared/rows';
import { Archive } from '../../../numeric/archive';
import { Row } from '../../../numeric/simd';
import { Floats } from '../../../numeric/vector';
import { LinearFeatures } from '../../features/linear';

/** Rows are made as they are needed, so these first slots hold those of the common attributes. */
const AVERAGED_SLOTS = 1 << 18;

/**
 * Weights with less noise than a dual solver's last iterate, and so with a lower primal. Every step moves the weights
 * of common attributes, so those are the mean of samples taken late in a pass. The rest are the latest.
 */
export class TailAverage {
  private readonly weights: Floats;
  private sampleCount: i32 = 0;

  constructor(private readonly features: LinearFeatures) {
    this.weights = features.store.weights.newVector();
  }

  /** Forgets the samples, and makes the iterate active. */
  clear(): void {
    this.sampleCount = 0;
    this.features.activate(this.features.weights);
  }

  sample(): void {
    const latest = this.features.weights.data;
    const means = this.weights.data;
    const count = min(AVERAGED_SLOTS, this.weights.length);
    if (++this.sampleCount == 1) memory.copy(means, latest, Row.bytes(count));
    else blend(means, latest, 1 / <f32>this.sampleCount, count);
  }

  activate(): void {
    if (this.sampleCount == 0) return;
    const rest = this.weights.length - AVERAGED_SLOTS;
    if (rest > 0)
      memory.copy(this.weights.at(AVERAGED_SLOTS), this.features.weights.at(AVERAGED_SLOTS), Row.bytes(rest));
    this.features.activate(this.weights);
  }

  /** After a certificate. The weights themselves travel with the other vectors over the slots. */
  transfer(archive: Archive): void {
    this.sampleCount = archive.int(this.sampleCount);
    if (this.sampleCount > 0) this.features.activate(this.weights);
  }
}
