import { checkSize } from '../../inference/cuts/denoise';
import type { CheckedMatrix } from '../../inference/shared/table';
import { readEdges, readNodes } from '../shared/graph-input';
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
    const nodes = this.#readNodes(readNodes(input));
    const { count, ends, features, matrix } = readEdges(input, nodes.count);
    checkSize(nodes.count, count);
    return {
      nodes,
      ends,
      edges: matrix ? this.edges.readMatrix(matrix) : this.edges.readList(count, features),
    };
  }

  #readNodes(nodes: unknown[] | CheckedMatrix): Sites {
    if (!Array.isArray(nodes)) return this.nodes.readMatrix(nodes);
    checkSize(nodes.length, 0);
    return this.nodes.readList(nodes.length, nodes);
  }
}
