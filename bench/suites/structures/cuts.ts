import { grid } from 'maxmargin';
import { minCut } from 'maxmargin/inference';
import { uniformFrom } from '../../../examples/seeded';
import { cpuSeconds, median } from '../../harness/measure';
import { printParagraph, printTable, showRatio, tell } from '../../harness/report';
import type { Suite } from '../../harness/suite';
import * as maxflow from '../../peers/maxflow';

const SIZE = 500;
const RUNS_PER_REPEAT = 3;

interface Image {
  /** From −1, surely ground, to 1, surely figure. */
  pixel(x: number, y: number, noise: number): number;
  /** The capacity between two neighbours. */
  capacity(a: number, b: number): number;
  /** If given, only these pixels have a terminal: 1 for the source and −1 for the sink. */
  seed?(x: number, y: number): number;
  neighbours?: 8;
}

const radius = (x: number, y: number): number => Math.hypot(x - SIZE / 2, y - SIZE / 2) / SIZE;
const disc = (x: number, y: number): number => (radius(x, y) < 0.3 ? 1 : -1);
const blobs = (x: number, y: number): number =>
  Math.sin(x / 17 + 2 * Math.sin(y / 41)) * Math.sin(y / 23 + 2 * Math.cos(x / 37));
const contrast = (a: number, b: number): number => Math.exp(-((a - b) ** 2));

const IMAGES: Record<string, Image> = {
  'a disc in noise': { pixel: (x, y, noise) => disc(x, y) / 2 + 2 * noise, capacity: () => 1 },
  'blobs, by contrast': {
    pixel: (x, y, noise) => blobs(x, y) + noise,
    capacity: (a, b) => 3 * contrast(a, b),
  },
  'the same, 8 neighbours': {
    pixel: (x, y, noise) => blobs(x, y) + noise,
    capacity: (a, b) => 1.5 * contrast(a, b),
    neighbours: 8,
  },
  'noise alone': { pixel: (_x, _y, noise) => 2 * noise, capacity: () => 0.7 },
  'a disc from seeds': {
    pixel: (x, y, noise) => disc(x, y) + noise / 2,
    capacity: contrast,
    seed: (x, y) => Number(radius(x, y) < 0.1) - Number(radius(x, y) > 0.48),
  },
};

function graphOf({ pixel, capacity, seed, neighbours }: Image): maxflow.Graph {
  const uniform = uniformFrom(1);
  const at = (node: number): [number, number] => [node % SIZE, Math.floor(node / SIZE)];
  const pixels = Float64Array.from({ length: SIZE * SIZE }, (_, node) =>
    pixel(...at(node), 2 * uniform() - 1),
  );
  const pulls = seed ? pixels.map((_, node) => 1e6 * seed(...at(node))) : pixels;
  const edges = grid(SIZE, SIZE, { neighbours });
  return {
    source: pulls.map((pull) => Math.max(0, pull)),
    sink: pulls.map((pull) => Math.max(0, -pull)),
    edges,
    capacities: Float64Array.from({ length: edges.length / 2 }, (_, edge) =>
      capacity(pixels[edges[2 * edge]], pixels[edges[2 * edge + 1]]),
    ),
  };
}

function cpuTimeOf(work: () => void): number {
  const start = cpuSeconds();
  work();
  return cpuSeconds() - start;
}

export const cuts: Suite = {
  title: 'Minimum cuts beside libmaxflow',
  data: [],
  async run({ repeats }): Promise<void> {
    const program = maxflow.compile();
    const runs = RUNS_PER_REPEAT * repeats;
    const rows = Object.entries(IMAGES).map(([name, image]) => {
      tell(name);
      const graph = graphOf(image);
      const theirs = maxflow.cut(program, graph, runs);
      const { value } = minCut(graph);
      if (!(Math.abs(value - theirs.flow) <= 1e-9 * value))
        throw new Error(`The flows differ: ${value}, ${theirs.flow}.`);
      const seconds = [
        Array.from({ length: runs }, () => cpuTimeOf(() => minCut(graph))),
        theirs.seconds,
      ].map(median);
      return [
        name,
        ...seconds.map((time) => `${(1000 * time).toFixed(0)} ms`),
        showRatio(seconds[0] / seconds[1]),
      ];
    });
    printParagraph(
      `Generated images of ${SIZE} × ${SIZE}, with doubles as capacities. The median CPU time of ${runs} runs, from flat ` +
        'arrays to the side of each pixel. The two flows agree to nine digits.',
    );
    printTable([['Image', 'maxmargin', 'libmaxflow', 'Ratio'], ...rows]);
  },
};
