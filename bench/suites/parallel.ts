// What threads gain, and what worker processes gain over Redis.
import { dirname } from 'node:path';
import {
  crossValidate,
  dependencyTree,
  type Executor,
  grammar,
  graph,
  grid,
  laplacian,
  tagger,
  train,
} from 'maxmargin';
import { bullmq } from 'maxmargin/bullmq';
import { readConllu, readPenn } from 'maxmargin/formats';
import { threads } from 'maxmargin/threads';
import { edgeFeatures, pixelFeatures, readHorse } from '../../examples/horse-features';
import { CHUNKING_TEMPLATES } from '../data/chunking-templates';
import { madeUpImage, madeUpSegments } from '../data/depth/made-up';
import type { DepthExample } from '../data/depth/stereo';
import { snakes } from '../data/graphs';
import { conll2000, countTokens, dataPath, readText } from '../data/sets';
import { hasRedis, withFleet } from '../harness/fleet';
import { cpuSeconds, timed } from '../harness/measure';
import {
  printParagraph,
  printTable,
  showCount,
  showPercent,
  showRatio,
  showSeconds,
  tell,
} from '../harness/report';
import type { Suite } from '../harness/suite';

const WORKERS = 2;

interface Work {
  title: string;
  run(executor?: Executor): Promise<unknown>;
}

interface Cost {
  result: string;
  seconds: number;
  /** Of this process. */
  processorSeconds: number;
}

async function costOf({ title, run }: Work, executor?: Executor, expected?: Cost): Promise<Cost> {
  const before = cpuSeconds();
  const [found, seconds] = await timed(() => run(executor));
  const processorSeconds = cpuSeconds() - before;
  await executor?.close();
  const result = found instanceof Uint8Array ? Buffer.from(found).toString('latin1') : JSON.stringify(found);
  if (expected && result !== expected.result) throw new Error(`${title}: the results on an executor differ`);
  tell(`${title}: ${showSeconds(seconds)}`);
  return { result, seconds, processorSeconds };
}

const compared = (title: string, alone: Cost, spread: Cost): string[] => [
  title,
  showSeconds(alone.seconds),
  showSeconds(spread.seconds),
  showRatio(alone.seconds / spread.seconds),
];

const training = (title: string, ...[structure, examples, options]: Parameters<typeof train>): Work => ({
  title: `train: ${title}`,
  run: async (executor) => (await train(structure, examples, { ...options, executor })).save(),
});

const madeUpImages = (): DepthExample[] =>
  Array.from({ length: 8 }, (_, seed) => madeUpImage(100, 55, 30, seed));

function grids(method: string, count: number, width: number, height: number, maxPasses?: number): Work {
  const examples = Array.from({ length: count }, (_, seed) => madeUpSegments(width, height, 3, seed));
  const passes = maxPasses ? `${maxPasses} passes over ` : '';
  const title = `${passes}${count} made-up grids of ${width} × ${height}, by ${method}`;
  return training(title, graph(), examples, { maxPasses });
}

function admm(): Work {
  const images = madeUpImages();
  const options = { learner: 'mmqp', solver: 'admm', maxPasses: 30 } as const;
  return {
    title: 'train: 30 rounds of Laplacian ADMM on 8 made-up images of 5,500 nodes',
    run: async (executor) => (await train(laplacian(), images, { ...options, executor })).save(),
  };
}

function horses(): Work {
  const examples = Array.from({ length: 20 }, (_, index) => {
    const { image, mask } = readHorse(dirname(dataPath('horses', 'images')), 1 + index);
    const edges = grid(image.width, image.height);
    return {
      input: { nodes: pixelFeatures(image), edges, edgeFeatures: edgeFeatures(image, edges) },
      output: mask,
    };
  });
  return training(
    '20 horses, by minimum cuts',
    graph({ labels: ['ground', 'horse'], associative: true }),
    examples,
    { C: 0.001 },
  );
}

const repeat = <Input>(examples: readonly { input: Input }[], copies: number): Input[] =>
  Array.from({ length: copies }, () => examples.map(({ input }) => input)).flat();

async function listWork(): Promise<Work[]> {
  const sentences = conll2000('train');
  const structure = tagger({ templates: CHUNKING_TEMPLATES });
  const model = await train(structure, sentences);
  const tagging = (copies: number): Work => {
    const inputs = repeat(sentences, copies);
    return {
      title: `predictMany: chunking ${showCount(copies * countTokens(sentences))} tokens`,
      run: (executor) => model.predictMany(inputs, { executor }),
    };
  };
  const treebank = readText('ud-english-ewt', 'en_ewt-ud-dev.conllu.gz');
  const trees = [...readConllu(treebank, { structure: 'dependencyTree' })];
  const parser = await train(dependencyTree(), trees.slice(0, 300));
  const unparsed = repeat(trees, 8);
  const images = madeUpImages();
  const brackets = [...readPenn(readText('craft-trees', 'test.tree.gz'))].slice(0, 2000);
  return [
    {
      title: 'crossValidate: 8 folds of 2,500 sentences of CoNLL-2000',
      run: (executor) => crossValidate(structure, sentences.slice(0, 2500), { folds: 8, executor }),
    },
    tagging(1),
    tagging(10),
    {
      title: `predictMany: parsing ${showCount(unparsed.length)} sentences`,
      run: (executor) => parser.predictMany(unparsed, { executor }),
    },
    training('Snakes', graph({ directed: true }), snakes('train', false)),
    horses(),
    training('a second-order parser on 1,000 sentences', dependencyTree({ order: 2 }), trees.slice(0, 1000)),
    training('a grammar on sentences of up to 30 words', grammar({ skipLongerThan: 30 }), brackets, {
      C: 0.03,
      maxPasses: 3,
    }),
    {
      title: 'train: the Laplacian learner direct on 8 made-up images of 5,500 nodes',
      run: async (executor) => (await train(laplacian(), images, { executor })).save(),
    },
  ];
}

/** All that the caller's process does counts as serial, its messages included. */
async function compareOverRedis(work: Work, alone: Cost): Promise<string[]> {
  const spread = await withFleet(WORKERS, (connection) => costOf(work, bullmq({ connection }), alone));
  const share = spread.processorSeconds / alone.processorSeconds;
  const estimates = [16, 100].map((workers) => showRatio(1 / (share + (1 - share) / workers)));
  return [...compared(work.title, alone, spread), showPercent(share), ...estimates];
}

export const parallel: Suite = {
  title: 'Threads and machines',
  data: ['conll2000', 'ud-english-ewt', 'snakes', 'horses', 'craft-trees'],
  async run(): Promise<void> {
    const onThreads = [['Work', 'No executor', `threads(${WORKERS})`, 'Speed-up']];
    const overRedis = [
      ['Work', 'No executor', 'bullmq()', 'Speed-up', 'Serial share', '16 workers', '100 workers'],
    ];
    async function compare(work: Work): Promise<Cost> {
      const alone = await costOf(work);
      onThreads.push(compared(work.title, alone, await costOf(work, threads(WORKERS), alone)));
      return alone;
    }
    // These go first, for the collector's work on the other data would count as serial.
    for (const work of [
      grids('junction trees', 16, 6, 800, 20),
      grids('the LP', 8, 64, 64, 20),
      grids('the LP', 8, 64, 64),
      admm(),
    ]) {
      const alone = await compare(work);
      if (hasRedis()) overRedis.push(await compareOverRedis(work, alone));
    }
    for (const work of await listWork()) await compare(work);
    printParagraph(
      'Wall time of one run. Each run on threads starts its own, and its time includes that and all copying. Its ' +
        'results are checked to be the same.',
    );
    printTable(onThreads);
    if (!hasRedis()) return tell('Install redis-server to measure worker processes too.');
    printParagraph(
      `Over Redis on the loopback, with ${WORKERS} worker processes of one thread. The serial share is the caller's ` +
        "processor time over that of a run alone. The estimates are Amdahl's, given several examples for each worker.",
    );
    printTable(overRedis);
  },
};
