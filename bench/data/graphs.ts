// Linked documents and grids, as examples for `graph()`.
import { type Example, type GraphInput, grid } from 'maxmargin';
import { readText } from './sets';

export interface LinkedDocuments {
  /** The words of each document. */
  nodes: string[][];
  /** From the document that links or cites to its target. */
  edges: [number, number][];
  labels: string[];
}

export const SITES = ['cornell', 'texas', 'washington', 'wisconsin'] as const;

function linked(content: string, cites: string): LinkedDocuments {
  const rowsOf = (text: string): string[][] =>
    text
      .trim()
      .split('\n')
      .map((line) => line.trim().split(/\s+/));
  const documents = rowsOf(content);
  const indices = new Map(documents.map(([id], index) => [id, index]));
  return {
    nodes: documents.map((row) =>
      row.slice(1, -1).flatMap((flag, word) => (flag === '1' ? [`w${word}`] : [])),
    ),
    edges: rowsOf(cites).map(([target, source]) => [
      indices.get(source) as number,
      indices.get(target) as number,
    ]),
    labels: documents.map((row) => row[row.length - 1]),
  };
}

/** The pages of one computer science department (Craven et al., 1998), as reduced by LINQS. */
export const webkb = (site: (typeof SITES)[number]): LinkedDocuments =>
  linked(readText('webkb', `${site}.content.gz`), readText('webkb', `${site}.cites.gz`));

/** Papers and their citations (McCallum et al., 2000), as selected by LINQS. */
export const cora = (): LinkedDocuments =>
  linked(readText('cora', 'cora.content.gz'), readText('cora', 'cora.cites.gz'));

/** The documents that `keeps` accepts, with the links among them. */
export function subgraph(
  { nodes, edges, labels }: LinkedDocuments,
  keeps: (index: number) => boolean,
): LinkedDocuments {
  const kept = [...nodes.keys()].filter(keeps);
  const indices = new Map(kept.map((old, index) => [old, index]));
  return {
    nodes: kept.map((old) => nodes[old]),
    edges: edges
      .filter((edge) => edge.every(keeps))
      .map(([u, v]) => [indices.get(u) as number, indices.get(v) as number]),
    labels: kept.map((old) => labels[old]),
  };
}

interface Snake {
  height: number;
  width: number;
  rgb: number[][][];
  labels: number[][];
}

/**
 * Snakes (Nowozin et al., 2011). A cell has the colours of the 3 × 3 cells around it. An edge has its direction and,
 * if `coloursEdges`, that direction with the colour of either end.
 */
export function snakes(part: 'train' | 'test', coloursEdges: boolean): Example<GraphInput, string[]>[] {
  const grids: Snake[] = JSON.parse(readText('snakes', 'snakes.json.gz'))[part];
  return grids.map(({ height, width, rgb, labels }) => {
    const colourOf = (cell: number, dx = 0, dy = 0): string =>
      `${rgb[Math.floor(cell / width) + dy]?.[(cell % width) + dx] ?? [0, 0, 255]}`;
    const nodes = Array.from({ length: width * height }, (_, cell) =>
      [-1, 0, 1].flatMap((dy) => [-1, 0, 1].map((dx) => `${dx},${dy}:${colourOf(cell, dx, dy)}`)),
    );
    const ends = grid(width, height);
    const edges = Array.from({ length: ends.length / 2 }, (_, edge) => {
      const [u, v] = [ends[2 * edge], ends[2 * edge + 1]];
      const way = v === u + width ? 'down' : 'right';
      return [u, v, coloursEdges ? [`${way} from ${colourOf(u)}`, `${way} to ${colourOf(v)}`] : [way]];
    });
    return { input: { nodes, edges }, output: labels.flat().map(String) };
  });
}
