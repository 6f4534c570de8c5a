import type { Features, Matrix } from '../types';

/** `[u, v]` or `[u, v, features]`, where `u` and `v` are indices into `nodes`. */
export type Edge = readonly (number | Features)[];

/** Nodes and the edges between them, as lists or, for large graphs, as flat arrays. */
export interface GraphInput {
  /** The features of each node, or a matrix with a row for each. */
  readonly nodes: readonly Features[] | Matrix;
  /** A list of edges, or the two ends of each in one flat array, as `grid` makes them. */
  readonly edges: readonly Edge[] | Uint32Array | Int32Array;
  /** A row for each edge, in place of features within `edges`. */
  readonly edgeFeatures?: Matrix;
}
