import { InputError } from '../../../bindings/errors';
import { readEdges } from '../graph/edges';
import { checkMatrix } from '../graph/matrix';
import { describe, isRecord } from '../values';
import { checkSize } from './denoise';
import { type Columns, SiteReader, type Sites } from './sites';

export interface Graph {
  readonly nodes: Sites;
  readonly edges: Sites;
  /** The two nodes of each edge. It may be the user's own array. */
  readonly ends: Uint32Array;
}

/** Checks inputs and reads their features. Without `columns` it finds them, for training. */
export class GraphReader {
  readonly nodes: SiteReader;
  readonly edges: SiteReader;

  constructor(bias: boolean, learnsEdges: boolean, columns?: { nodes: Columns; edges: Columns }) {
    this.nodes = new SiteReader({ noun: 'node', bias, isLearned: true }, columns?.nodes);
    this.edges = new SiteReader(
      { noun: 'edge', bias: bias && learnsEdges, isLearned: learnsEdges },
      columns?.edges,
    );
  }

  read(input: unknown): Graph {
    if (!isRecord(input)) throw new InputError(`an input must be { nodes, edges }, not ${describe(input)}`);
    const nodes = this.#readNodes(input.nodes);
    const { count, ends, features, matrix } = readEdges(input.edges, input.edgeFeatures, nodes.count);
    checkSize(nodes.count, count);
    return {
      nodes,
      ends,
      edges: matrix ? this.edges.readMatrix(matrix) : this.edges.readList(count, features),
    };
  }

  #readNodes(nodes: unknown): Sites {
    if (isRecord(nodes)) return this.nodes.readMatrix(checkMatrix(nodes, 'nodes', 'node'));
    if (!Array.isArray(nodes))
      throw new InputError(
        `nodes must be a list of features or a matrix { data, columns }, not ${describe(nodes)}`,
      );
    checkSize(nodes.length, 0);
    return this.nodes.readList(nodes.length, nodes);
  }
}
