import { grid, type Matrix } from 'maxmargin';
import { likenesses, type Picture } from '../images/picture';

export interface PixelGraph {
  readonly nodes: Matrix<Float32Array>;
  readonly edges: Uint32Array;
  readonly edgeFeatures: Matrix<Float32Array>;
}

const COLOUR_KNOTS = 4;
const PLACE_KNOTS = 5;
const CONTRASTS = [20, 60];
/** Beside colour, which has the size 1. A larger feature needs a smaller weight, so training leans on it more. */
const [PLACE_SIZE, EDGE_SIZE] = [0.25, 2];

/** Shares `amount` among the corners of the cell that holds `point`, in a lattice over the unit cube. */
function spread(row: Float32Array, point: readonly number[], knots: number, amount: number): void {
  for (let corner = 0; corner < 2 ** point.length; corner++) {
    let cell = 0;
    let share = amount;
    for (let axis = 0; axis < point.length; axis++) {
      const place = point[axis] * (knots - 1);
      const knot = Math.floor(place) + ((corner >> axis) & 1);
      cell = cell * knots + knot;
      share *= 1 - Math.abs(place - knot);
    }
    row[cell] = share;
  }
}

/** A pixel has its colour and its place as soft histogram bins, and an edge the likeness of two neighbours. */
export function pixelGraph(picture: Picture): PixelGraph {
  const { width, height, data: pixels } = picture;
  const columns = COLOUR_KNOTS ** 3 + PLACE_KNOTS ** 2;
  const data = new Float32Array(width * height * columns);
  for (let at = 0; at < width * height; at++) {
    const colour = [pixels[4 * at] / 256, pixels[4 * at + 1] / 256, pixels[4 * at + 2] / 256];
    spread(data.subarray(at * columns), colour, COLOUR_KNOTS, 1);
    const place = [(at % width) / width, Math.floor(at / width) / height];
    spread(data.subarray(at * columns + COLOUR_KNOTS ** 3), place, PLACE_KNOTS, PLACE_SIZE);
  }
  const edges = grid(width, height);
  const edgeFeatures = likenesses(picture, edges, CONTRASTS);
  for (let cell = 0; cell < edgeFeatures.data.length; cell++) edgeFeatures.data[cell] *= EDGE_SIZE;
  return { nodes: { data, columns }, edges, edgeFeatures };
}

function pickRows({ data, columns }: Matrix<Float32Array>, rows: readonly number[]): Matrix<Float32Array> {
  const picked = new Float32Array(rows.length * columns);
  for (const [to, from] of rows.entries())
    picked.set(data.subarray(from * columns, (from + 1) * columns), to * columns);
  return { data: picked, columns };
}

/** These pixels, and the edges between them. */
export function subgraph({ nodes, edges, edgeFeatures }: PixelGraph, pixels: readonly number[]): PixelGraph {
  const renumbered = new Int32Array(nodes.data.length / nodes.columns).fill(-1);
  for (const [node, pixel] of pixels.entries()) renumbered[pixel] = node;
  const [kept, ends]: number[][] = [[], []];
  for (let edge = 0; 2 * edge < edges.length; edge++) {
    const [u, v] = [renumbered[edges[2 * edge]], renumbered[edges[2 * edge + 1]]];
    if (u < 0 || v < 0) continue;
    kept.push(edge);
    ends.push(u, v);
  }
  return {
    nodes: pickRows(nodes, pixels),
    edges: Uint32Array.from(ends),
    edgeFeatures: pickRows(edgeFeatures, kept),
  };
}
