import { InputError } from '../../../bindings/errors';
import { describe, isRecord } from '../../base/values';
import type { FeatureReader } from '../shared/features/reader';
import type { Features, Matrix } from '../types';
import { type CheckedMatrix, checkMatrix } from './matrix';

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

/** Checks the outline of a `GraphInput`, and a matrix of nodes in full. */
export function checkGraph(
  input: unknown,
  reader?: FeatureReader,
): {
  nodes: unknown[] | CheckedMatrix;
  edges: unknown;
  edgeFeatures: unknown;
} {
  if (!isRecord(input))
    throw new InputError(`input must be a graph { nodes, edges }, not ${describe(input)}`);
  // Other keys are the user's own, but one that is `edgeFeatures` misspelt would silently lose them.
  const misspelt = Object.keys(input).find((key) => /^edges?[-_ ]?features?$/i.test(key));
  if (misspelt !== undefined && !('edgeFeatures' in input))
    throw new InputError(`unknown key ${describe(misspelt)} in a graph; did you mean 'edgeFeatures'?`);
  const { nodes, edges, edgeFeatures } = input;
  if (Array.isArray(nodes)) return { nodes, edges, edgeFeatures };
  if (isRecord(nodes)) return { nodes: checkMatrix(nodes, 'nodes', 'node', reader), edges, edgeFeatures };
  throw new InputError(
    `nodes must be a list with the features of each node, or a matrix { data, columns }, not ${describe(nodes)}`,
  );
}
