// One model over shards against one thread, with the bytes and seconds of a round, and what checkpoints cost.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  dependencyTree,
  type Executor,
  graph,
  type Model,
  type TrainOptions,
  tagger,
  train,
} from 'maxmargin';
import { readConllu } from 'maxmargin/formats';
import { threads } from 'maxmargin/threads';
import writeFileAtomic from 'write-file-atomic';
import { CHUNKING_TEMPLATES } from '../chunking-templates';
import { conll2000, readText } from '../data';
import { snakes } from '../graph-data';
import { cpuSeconds, timed } from '../measure';
import {
  printParagraph,
  printTable,
  showMegabytes,
  showPercent,
  showRatio,
  showSeconds,
  tell,
} from '../report';
import type { Suite } from '../suite';

const THREADS = 2;
const PARSED_SENTENCES = 300;

interface Work {
  title: string;
  shardCounts: number[];
  run(options: TrainOptions): Promise<Pick<Model, 'report'>>;
}

interface Cost {
  passes: number;
  seconds: number;
  processorSeconds: number;
}

interface Traffic {
  sent: number;
  received: number;
}

function listWork(): Work[] {
  const [plain, coloured] = [false, true].map((coloursEdges) => snakes('train', coloursEdges));
  const treebank = readText('ud-english-ewt', 'en_ewt-ud-dev.conllu.gz');
  const trees = [...readConllu(treebank, { structure: 'dependencyTree' })].slice(0, PARSED_SENTENCES);
  const sentences = conll2000('train');
  const [network, chunker] = [graph({ directed: true }), tagger({ templates: CHUNKING_TEMPLATES })];
  return [
    { title: 'Snakes', shardCounts: [2, 4], run: (options) => train(network, plain, options) },
    {
      title: 'Snakes, coloured edges',
      shardCounts: [2],
      run: (options) => train(network, coloured, options),
    },
    {
      title: `Second-order parser, ${PARSED_SENTENCES} sentences`,
      shardCounts: [2],
      run: (options) => train(dependencyTree({ order: 2 }), trees, options),
    },
    { title: 'CoNLL-2000, m3n', shardCounts: [2], run: (options) => train(chunker, sentences, options) },
    {
      title: 'CoNLL-2000, crf',
      shardCounts: [2],
      run: (options) => train(chunker, sentences, { ...options, learner: 'crf' }),
    },
  ];
}

async function costOf(work: Work, options: TrainOptions): Promise<Cost> {
  const before = cpuSeconds();
  const [{ report }, seconds] = await timed(() => work.run(options));
  const processorSeconds = cpuSeconds() - before;
  if (report?.stop !== 'converged') throw new Error(`${work.title} did not converge`);
  return { passes: report.passes, seconds, processorSeconds };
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
        await writeFileAtomic(path, Buffer.from(bytes.buffer));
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

/** Traffic is no part of the public interface, so this looks into the one run that the executor opens. */
function metered(executor: Executor): { executor: Executor; traffic(): Traffic } {
  const [key] = Object.getOwnPropertySymbols(executor);
  let run: { traffic: Traffic };
  async function open(signal?: AbortSignal): Promise<unknown> {
    run = await Reflect.get(executor, key)(signal);
    return run;
  }
  return { executor: { ...executor, [key]: open }, traffic: () => ({ ...run.traffic }) };
}

async function runSharded(work: Work, shards: number): Promise<[Cost, string[]]> {
  const { executor, traffic } = metered(threads(THREADS));
  const marks: (Traffic & { seconds: number })[] = [];
  const onProgress: TrainOptions['onProgress'] = ({ seconds }) => marks.push({ ...traffic(), seconds });
  const cost = await costOf(work, { shards, executor, onProgress });
  await executor.close();
  // The first pass also sets up, and the last also rebuilds η.
  const [first, last] = [marks[0], marks[marks.length - 2]];
  const perRound = (key: keyof typeof first): number => (last[key] - first[key]) / (marks.length - 2);
  const bytes = [first.sent, perRound('sent'), perRound('received')].map((sum) =>
    showMegabytes(sum / shards),
  );
  return [cost, [work.title, `${shards}`, showSeconds(perRound('seconds')), ...bytes]];
}

const showCost = ({ passes, seconds, processorSeconds }: Cost): string[] => [
  `${passes}`,
  showSeconds(processorSeconds),
  showSeconds(seconds),
];

export const shards: Suite = {
  title: 'Shards and checkpoints',
  data: ['snakes', 'ud-english-ewt', 'conll2000'],
  async run(): Promise<void> {
    const folder = mkdtempSync(join(tmpdir(), 'maxmargin-bench-'));
    const runs = [['training', 'shards', 'passes', 'processor time', 'time', 'speed-up']];
    const rounds = [['a round', 'shards', 'time', 'to a shard at the start', 'to a shard', 'from a shard']];
    const checkpoints = [['checkpoints', 'writes', 'largest', 'share of the run']];
    try {
      for (const work of listWork()) {
        tell(work.title);
        const [alone, row] = await runAlone(work, join(folder, 'checkpoint'));
        checkpoints.push(row);
        runs.push([work.title, 'none', ...showCost(alone), '']);
        for (const count of work.shardCounts) {
          const [cost, round] = await runSharded(work, count);
          rounds.push(round);
          runs.push(['', `${count}`, ...showCost(cost), showRatio(alone.seconds / cost.seconds)]);
        }
      }
    } finally {
      rmSync(folder, { recursive: true });
    }
    printParagraph(`One run each to a gap of 1%, shards on ${THREADS} threads that start with the run.`);
    for (const table of [runs, rounds, checkpoints]) printTable(table);
  },
};
