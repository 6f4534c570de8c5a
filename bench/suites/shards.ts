// One model on two threads, with shards and without, against one; and what checkpoints cost.
import { mkdtempSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { dependencyTree, graph, type Model, type Report, type TrainOptions, tagger, train } from 'maxmargin';
import { readConllu } from 'maxmargin/formats';
import { threads } from 'maxmargin/threads';
import { CHUNKING_TEMPLATES } from '../data/chunking-templates';
import { snakes } from '../data/graphs';
import { conll2000, readText } from '../data/sets';
import { cpuSeconds, timed } from '../harness/measure';
import {
  printParagraph,
  printTable,
  showMegabytes,
  showPercent,
  showRatio,
  showSeconds,
  tell,
} from '../harness/report';
import type { Suite } from '../harness/suite';

const THREADS = 2;
const [PARSED_SENTENCES, LONGEST_SENTENCE] = [160, 25];

interface Work {
  title: string;
  /** `undefined` is an executor without shards. */
  shardCounts: (number | undefined)[];
  run(options: TrainOptions): Promise<Pick<Model, 'report'>>;
}

interface Cost {
  passes: number;
  gap: number;
  seconds: number;
  processorSeconds: number;
}

function listWork(): Work[] {
  const [plain, coloured] = [false, true].map((coloursEdges) => snakes('train', coloursEdges));
  const treebank = readText('ud-english-ewt', 'en_ewt-ud-dev.conllu.gz');
  const trees = [...readConllu(treebank, { structure: 'dependencyTree' })]
    .filter(({ input }) => input.length <= LONGEST_SENTENCE)
    .slice(0, PARSED_SENTENCES);
  const sentences = conll2000('train');
  const [network, chunker] = [graph({ directed: true }), tagger({ templates: CHUNKING_TEMPLATES })];
  return [
    { title: 'Snakes', shardCounts: [undefined], run: (options) => train(network, plain, options) },
    {
      title: 'Snakes, coloured edges',
      shardCounts: [undefined],
      run: (options) => train(network, coloured, options),
    },
    {
      title: 'The same, 60 passes of cutting-plane',
      shardCounts: [undefined],
      run: (options) => train(network, coloured, { ...options, solver: 'cutting-plane', maxPasses: 60 }),
    },
    {
      title: `Second-order parser, ${PARSED_SENTENCES} sentences`,
      shardCounts: [undefined, 2],
      run: (options) => train(dependencyTree({ order: 2 }), trees, options),
    },
    { title: 'CoNLL-2000, m3n', shardCounts: [], run: (options) => train(chunker, sentences, options) },
    {
      title: 'CoNLL-2000, crf',
      shardCounts: [],
      run: (options) => train(chunker, sentences, { ...options, learner: 'crf' }),
    },
  ];
}

async function costOf(work: Work, options: TrainOptions): Promise<Cost> {
  const before = cpuSeconds();
  const [{ report }, seconds] = await timed(() => work.run(options));
  const processorSeconds = cpuSeconds() - before;
  const { passes, gap } = report as Report;
  return { passes, gap: gap as number, seconds, processorSeconds };
}

/** A run on one thread, less the time that its checkpoints took, and a row on those. */
async function runAlone(work: Work, path: string): Promise<[Cost, string[]]> {
  let [passEnd, spent, writes, largest] = [0, 0, 0, 0];
  const cost = await costOf(work, {
    // A checkpoint is begun as soon as this returns.
    onProgress: () => {
      passEnd = performance.now();
    },
    checkpoint: {
      read: () => undefined,
      async write(bytes: Uint8Array): Promise<void> {
        await writeFile(path, bytes, { flush: true });
        spent += (performance.now() - passEnd) / 1000;
        largest = Math.max(largest, bytes.length);
        writes++;
      },
    },
  });
  const share = spent / cost.seconds;
  return [
    { ...cost, seconds: cost.seconds - spent, processorSeconds: cost.processorSeconds * (1 - share) },
    [work.title, `${writes}`, showMegabytes(largest), showPercent(share)],
  ];
}

async function runOnThreads(work: Work, shards: number | undefined): Promise<Cost> {
  const executor = threads(THREADS);
  return costOf(work, { shards, executor }).finally(executor.close);
}

const showCost = ({ passes, gap, seconds, processorSeconds }: Cost): string[] => [
  `${passes}`,
  showPercent(gap),
  showSeconds(processorSeconds),
  showSeconds(seconds),
];

export const shards: Suite = {
  title: 'Shards and checkpoints',
  data: ['snakes', 'ud-english-ewt', 'conll2000'],
  async run(): Promise<void> {
    const folder = mkdtempSync(join(tmpdir(), 'maxmargin-bench-'));
    const runs = [['training', 'on', 'passes', 'gap', 'processor time', 'time', 'speed-up']];
    const checkpoints = [['checkpoints', 'writes', 'largest', 'share of the run']];
    function note(row: string[]): void {
      runs.push(row);
      tell(row.join('  '));
    }
    try {
      for (const work of listWork()) {
        const [alone, row] = await runAlone(work, join(folder, 'checkpoint'));
        checkpoints.push(row);
        note([work.title, 'one thread', ...showCost(alone), '']);
        for (const count of work.shardCounts) {
          const cost = await runOnThreads(work, count);
          const way = count === undefined ? 'threads' : `${count} shards`;
          note(['', way, ...showCost(cost), showRatio(alone.seconds / cost.seconds)]);
        }
      }
    } finally {
      rmSync(folder, { recursive: true });
    }
    printParagraph(
      'One run each, to the default tolerance. ' +
        `All but the first of each are on threads(${THREADS}), which start with the run.`,
    );
    for (const table of [runs, checkpoints]) printTable(table);
  },
};
