import { Quad, Row } from '../../numeric/simd';

/**
 * A pairwise Markov network as plain f32 scores, in memory that its maker owns and that inference leaves as it is.
 * A labelling scores the sum of its nodes' and edges' entries. −∞ forbids an entry, and padding holds anything.
 */
export class Network {
  nodeCount: i32 = 0;
  edgeCount: i32 = 0;
  labels: i32 = 0;
  /** A padded row of scores for each node. */
  nodes: usize = 0;
  /** Two i32 for each edge: its first and second node, which differ. Several edges may join the same two. */
  ends: usize = 0;
  /** For each edge, the address of its table, which edges may share: a padded row for each label of its first node. */
  tables: usize = 0;
  /** A table is then one row: what the edge scores, 0 or more, if both ends have that label. Otherwise it scores 0. */
  isAssociative: bool = false;

  get stride(): i32 {
    return Quad.pad(this.labels);
  }

  row(node: i32): usize {
    return this.nodes + Row.bytes(node * this.stride);
  }

  /** The first node of edge e at 2e, and the second at 2e + 1. */
  end(index: i32): i32 {
    return load<i32>(this.ends + Row.bytes(index));
  }

  first(edge: i32): i32 {
    return load<i32>(this.ends + Row.bytes(2 * edge));
  }

  second(edge: i32): i32 {
    return load<i32>(this.ends + Row.bytes(2 * edge), 4);
  }

  table(edge: i32): usize {
    return load<usize>(this.tables + Row.bytes(edge));
  }

  @inline
  edgeScore(edge: i32, firstLabel: i32, secondLabel: i32): f32 {
    if (!this.isAssociative) return Row.get(this.table(edge), firstLabel * this.stride + secondLabel);
    return firstLabel == secondLabel ? Row.get(this.table(edge), firstLabel) : 0;
  }

  /** `labelling` is an i32 for each node. */
  score(labelling: usize): f64 {
    let sum: f64 = 0;
    for (let node = 0; node < this.nodeCount; node++)
      sum += Row.get(this.row(node), load<i32>(labelling + Row.bytes(node)));
    for (let edge = 0; edge < this.edgeCount; edge++) {
      const first = load<i32>(labelling + Row.bytes(this.first(edge)));
      sum += this.edgeScore(edge, first, load<i32>(labelling + Row.bytes(this.second(edge))));
    }
    return sum;
  }

  /** A score that every permitted labelling reaches. */
  lowestScore(): f64 {
    let sum: f64 = 0;
    for (let node = 0; node < this.nodeCount; node++) sum += this.lowestFinite(this.row(node), 1);
    for (let edge = 0; !this.isAssociative && edge < this.edgeCount; edge++)
      sum += this.lowestFinite(this.table(edge), this.labels);
    return sum;
  }

  private lowestFinite(table: usize, rows: i32): f32 {
    let lowest: f32 = Infinity;
    for (let row = 0; row < rows; row++) {
      for (let label = 0; label < this.labels; label++) {
        const score = Row.get(table, row * this.stride + label);
        if (score > -Infinity) lowest = min(lowest, score);
      }
    }
    return lowest;
  }
}
