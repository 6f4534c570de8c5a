import type { Core } from '../../../bindings/core';
import type { CheckedMatrix } from '../../inference/shared/table';
import type { Schema } from '../contract';
import type { DenseField } from '../feature-table';
import { FeatureWriter } from '../shared/features/writer';
import { atEdge, type Edges, readEdges, readNodes } from '../shared/graph-input';
import { EDGE_TABLE, NODE_TABLE } from '../shared/sequence/predict';

export const edgeDenseOf = (schema: Schema): readonly DenseField[] =>
  schema.details?.edgeDense as DenseField[];

/** The first row has its width checked as any dense vector does; the rest are written alike. */
function writeRows(writer: FeatureWriter, matrix: CheckedMatrix, writeFirst: (row: number[]) => void): void {
  const { data, columns, rows } = matrix;
  if (rows > 0) writeFirst(Array.from({ length: columns }, (_, column) => data[column] ?? Number.NaN));
  for (let at = columns; at < data.length; at += columns) writer.writeRow(data, at, columns);
}

/** Checks a graph and adds its sites, in the order that assembly/structures/graph/edges.ts states. */
export class GraphEncoder {
  readonly nodes: FeatureWriter;
  readonly edges: FeatureWriter;
  /** The ends of the edges of the last input. */
  ends: Uint32Array = new Uint32Array(0);
  readonly totals = { graphs: 0, edges: 0 };

  constructor(
    private readonly core: Core,
    bias: boolean,
    private readonly isAssociative: boolean,
    schema: Schema | null,
  ) {
    this.nodes = new FeatureWriter(core, NODE_TABLE, bias, schema?.dense ?? null);
    this.edges = new FeatureWriter(
      core,
      EDGE_TABLE,
      bias,
      schema && edgeDenseOf(schema),
      isAssociative || !bias,
    );
  }

  /** Returns the node count. */
  add(input: unknown): number {
    const nodeCount = this.#writeNodes(readNodes(input, this.nodes.isScaled));
    const edges = readEdges(input, nodeCount, this.edges.isScaled);
    this.core.send().addSites(NODE_TABLE, nodeCount);
    this.core.packet.ints(edges.ends);
    const isAlike = this.#writeEdges(edges);
    this.core.send().addEdges(edges.count, isAlike, this.isAssociative);
    this.ends = edges.ends;
    this.totals.graphs++;
    this.totals.edges += edges.count;
    return nodeCount;
  }

  #writeNodes(nodes: unknown[] | CheckedMatrix): number {
    if (Array.isArray(nodes)) {
      for (let node = 0; node < nodes.length; node++) this.nodes.write(nodes[node], node);
      return nodes.length;
    }
    writeRows(this.nodes, nodes, (row) => this.nodes.write(row, 0));
    return nodes.rows;
  }

  /** Returns whether one set of attributes was written for all edges. */
  #writeEdges({ count, features, matrix }: Edges): boolean {
    if (matrix !== undefined) {
      writeRows(this.edges, matrix, (row) => this.#writeEdge(row, 0));
      return false;
    }
    for (let edge = 0; edge < (features ? count : Math.min(1, count)); edge++)
      this.#writeEdge(features?.[edge], edge);
    return features === undefined;
  }

  #writeEdge(features: unknown, edge: number): void {
    const { packet } = this.core;
    const start = packet.length;
    try {
      this.edges.write(features);
    } catch (error) {
      throw atEdge(error, edge);
    }
    // A site's first word says whether it has the constant, without which this edge would mean nothing.
    if (features === undefined) packet.patch(start, 1);
  }
}
