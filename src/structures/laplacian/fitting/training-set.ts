// From users' examples to standardised images, and from parameters back to the users' units.

import { InputError, LimitError } from '../../../../bindings/errors';
import { checkExample, checkIterable, locating } from '../../../base/examples';
import type { Pacer } from '../../../base/pacer';
import { readNodeValues } from '../../../inference/cuts/numbers';
import type { Schema } from '../../contract';
import type { Details, Standardisation, WeightedColumns } from '../details';
import { type Graph, GraphReader } from '../input';
import { type Columns, columnCount, type Sites } from '../sites';
import type { Layout } from './direct';
import type { Image, Parameters } from './problem';
import { standardise } from './standardise';

/** The numbers in the dense X and F of one example, and of all. */
const MAX_IMAGE_CELLS = 5e7;
const MAX_CELLS = 1.5e8;

interface Item {
  readonly graph: Graph;
  /** NaN where it is not known. */
  readonly truth: Float64Array;
  readonly weight: number;
  readonly group: number;
}

interface TrainingSet extends Layout {
  readonly images: readonly Image[];
  schemaAt(parameters: Parameters): Schema;
}

function checkCells(cells: number, limit: number, what: string): void {
  if (cells <= limit) return;
  throw new LimitError(
    `laplacian() trains on at most ${limit / 1e6} million numbers in ${what}, counting every feature on every ` +
      'node and edge; use fewer features, or fewer or smaller examples',
  );
}

/** The user may fill the same arrays again for the next example. */
function detach(graph: Graph): Graph {
  for (const sites of [graph.nodes, graph.edges]) sites.dense = (sites.dense as number[]).slice();
  return { ...graph, ends: graph.ends.slice() };
}

async function readItems(examples: unknown, reader: GraphReader, pacer: Pacer): Promise<Item[]> {
  checkIterable(examples, 'examples', true);
  const items: Item[] = [];
  const groups = new Map<unknown, number>();
  let [total, cells] = [0, 0];
  function add(example: unknown): void {
    const { input, output, weight, group } = checkExample(example);
    const graph = reader.read(input);
    const truth = readNodeValues(output, 'the output', graph.nodes.count);
    total++;
    if (weight === 0 || truth.every(Number.isNaN)) return;
    cells += graph.nodes.dense.length + graph.edges.dense.length + truth.length;
    checkCells(cells, MAX_CELLS, 'all');
    const key = group ?? Symbol();
    if (!groups.has(key)) groups.set(key, groups.size);
    items.push({ graph: detach(graph), truth, weight: weight ?? 1, group: groups.get(key) as number });
  }
  await pacer.forEach(examples as Iterable<unknown>, locating(add));
  if (items.length > 0) return items;
  throw new InputError(
    total === 0
      ? 'the training set is empty'
      : 'every training example is without a true value or has weight 0',
  );
}

function rowsOf(sites: Sites, kept: readonly number[], columns: number): Float64Array {
  const rows = new Float64Array(kept.length * columns);
  for (let row = 0; row < kept.length; row++) sites.addRow(kept[row], rows, row * columns);
  return rows;
}

/** Drops the nodes without a true value, their edges, and self-loops. Fixed weights have no `edgeColumns`. */
function imageOf({ graph, truth, weight }: Item, nodeColumns: number, edgeColumns?: number): Image {
  const [nodes, edges, ends]: number[][] = [[], [], []];
  const places = new Int32Array(truth.length).map((_, u) =>
    Number.isNaN(truth[u]) ? -1 : nodes.push(u) - 1,
  );
  for (let edge = 0; edge < graph.edges.count; edge++) {
    const u = places[graph.ends[2 * edge]];
    const v = places[graph.ends[2 * edge + 1]];
    if (u < 0 || v < 0 || u === v) continue;
    edges.push(edge);
    ends.push(u, v);
  }
  const fixedWeights = (sums: Float64Array): Float64Array =>
    Float64Array.from(edges, (edge) => Math.abs(sums[edge]));
  return {
    nodes: rowsOf(graph.nodes, nodes, nodeColumns),
    edges:
      edgeColumns === undefined ? fixedWeights(graph.edges.weigh()) : rowsOf(graph.edges, edges, edgeColumns),
    nodeColumns,
    edgeColumns: edgeColumns ?? 1,
    truth: truth.filter((value) => !Number.isNaN(value)),
    ends: new Uint32Array(ends),
    weight,
  };
}

/** The weights on raw features that give `offset` + `unit` times what `weights` give on standardised ones. */
function inUserUnits(
  columns: Columns,
  { centres, scales }: Standardisation,
  standard: Float64Array,
  unit = 1,
  offset = 0,
): WeightedColumns {
  // Adding 0 turns −0, which JSON would not keep, into 0.
  const weights = scales.map((scale, j) => (scale === 0 ? 0 : (unit * standard[j]) / scale + 0));
  weights[0] += weights.reduce((sum, weight, j) => sum - weight * centres[j], offset);
  return { ...columns, weights, centres, scales };
}

export async function readTrainingSet(
  examples: unknown,
  bias: boolean,
  learnsEdges: boolean,
  pacer: Pacer,
): Promise<TrainingSet> {
  const reader = new GraphReader(bias, learnsEdges);
  const items = await readItems(examples, reader, pacer);
  const [nodeColumns, edgeColumns] = [reader.nodes.columns, reader.edges.columns];
  const [k, l] = [columnCount(nodeColumns), columnCount(edgeColumns)];
  const sizes = items.map(({ graph }) => graph.nodes.count * k + graph.edges.count * l);
  for (const size of sizes) checkCells(size, MAX_IMAGE_CELLS, 'one example');
  checkCells(
    sizes.reduce((sum, size) => sum + size),
    MAX_CELLS,
    'all',
  );
  const images: Image[] = [];
  await pacer.forEach(items, (item) => images.push(imageOf(item, k, learnsEdges ? l : undefined)));
  const groups = items.splice(0).map(({ group }) => group);
  const each = (key: 'nodes' | 'edges' | 'truth'): Float64Array[] => images.map((image) => image[key]);
  const nodes = await standardise(each('nodes'), k, (column) => bias && column > 0, pacer);
  const edges = learnsEdges ? await standardise(each('edges'), l, () => false, pacer) : undefined;
  const { centres, scales } = await standardise(each('truth'), 1, () => bias, pacer);
  const target = { centre: centres[0], scale: scales[0] };
  return {
    images,
    groups,
    edgeColumns: edges?.scales.flatMap((size, column) => (size > 0 ? [column] : [])) ?? [],
    schemaAt({ theta, beta }: Parameters): Schema {
      const nonNegative = beta.map((value) => Math.max(0, value));
      const details: Details = {
        nodes: inUserUnits(nodeColumns, nodes, theta, target.scale, target.centre),
        edges: edges ? inUserUnits(edgeColumns, edges, nonNegative) : { dense: edgeColumns.dense },
        target,
      };
      return { labels: ['node', 'edge'], dense: [], resolved: {}, details };
    },
  };
}
