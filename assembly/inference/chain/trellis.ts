import { Quad, Row } from '../../numeric/simd';

/** The scores of a chain, as plain rows that are each padded to whole quads. −∞ forbids. */
export class Trellis {
  length: i32 = 0;
  /** `length` rows. */
  nodes: usize = 0;
  /** A table has a row for each previous label. Unused if `length` is 1. */
  transitions: usize = 0;
  /** Bytes from one step's table to the next; 0 if all steps share one. */
  transitionStep: usize = 0;

  constructor(public labels: i32) {}

  get stride(): i32 {
    return Quad.pad(this.labels);
  }

  node(position: i32): usize {
    return this.nodes + Row.bytes(position * this.stride);
  }

  /** The table of the step from `position − 1` to `position`. */
  into(position: i32): usize {
    return this.transitions + <usize>(position - 1) * this.transitionStep;
  }

  /** The score of a label for each position, summed in f64. */
  score(path: usize): f64 {
    let sum: f64 = 0;
    for (let position = 0, previous = 0; position < this.length; position++) {
      const label = load<i32>(path + Row.bytes(position));
      sum += Row.get(this.node(position), label);
      if (position > 0) sum += Row.get(this.into(position), previous * this.stride + label);
      previous = label;
    }
    return sum;
  }
}
