// One model on two threads, with shards and without, against one; the bytes and seconds of a round; what checkpoints cost.
import { mkdtempSync, rmSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  dependencyTree,
  type Executor,
  graph,
  type Model,
  type Report,
  type TrainOptions,
  tagger,
  train,
} from 'maxmargin';
import { readConllu } from 'maxmargin/formats';
import { threads } from 'maxmargin/threads';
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
const [PARSED_SENTENCES, LONGEST_SENTENCE] = [160, 25];
/** A sharded run is stopped once it has taken so many times as long as one thread. */
const PATIENCE = 2;

interface Work {
  title: string;
  /** `undefined` is an executor without shards. */
  shardCounts: (number | undefined)[];
  run(options: TrainOptions): Promise<Pick<Model, 'report'>>;
}

interface Cost {
  passes: number;
  gap: number;
  wasStopped: boolean;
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
  const trees = [...readConllu(treebank, { structure: 'dependencyTree' })]
    .filter(({ input }) => input.length <= LONGEST_SENTENCE)
    .slice(0, PARSED_SENTENCES);
  const sentences = conll2000('train');
  const [network, chunker] = [graph({ directed: true }), tagger({ templates: CHUNKING_TEMPLATES })];
  return [
    { title: 'Snakes', shardCounts: [undefined, 2, 4], run: (options) => train(network, plain, options) },
    {
      title: 'Snakes, coloured edges',
      shardCounts: [undefined, 2],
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
  const { passes, gap, stop } = report as Report;
  return { passes, gap: gap as number, wasStopped: stop === 'stopped', seconds, processorSeconds };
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

/** A run on threads and, if it has shards, a row on its rounds. */
async function runSpread(work: Work, shards: number | undefined, alone: Cost): Promise<[Cost, string[]?]> {
  const { executor, traffic } = metered(threads(THREADS));
  const marks: (Traffic & { seconds: number })[] = [];
  const onProgress: TrainOptions['onProgress'] = ({ seconds }) => {
    marks.push({ ...traffic(), seconds });
    return seconds > PATIENCE * alone.seconds && marks.length > 2 ? 'stop' : undefined;
  };
  const cost = await costOf(work, { shards, executor, onProgress });
  await executor.close();
  if (shards === undefined) return [cost];
  // The first pass also sets up, and the last also rebuilds η.
  const [first, last] = [marks[0], marks[marks.length - 2]];
  const perRound = (key: keyof typeof first): number => (last[key] - first[key]) / (marks.length - 2);
  const bytes = [first.sent, perRound('sent'), perRound('received')].map((sum) =>
    showMegabytes(sum / shards),
  );
  return [cost, [work.title, `${shards}`, showSeconds(perRound('seconds')), ...bytes]];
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
    const rounds = [['a round', 'shards', 'time', 'to a shard at the start', 'to a shard', 'from a shard']];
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
          const [cost, round] = await runSpread(work, count, alone);
          if (round) rounds.push(round);
          const way = count === undefined ? 'threads' : `${count} shards`;
          note([
            '',
            way,
            ...showCost(cost),
            `${cost.wasStopped ? '< ' : ''}${showRatio(alone.seconds / cost.seconds)}`,
          ]);
        }
      }
    } finally {
      rmSync(folder, { recursive: true });
    }
    printParagraph(
      `One run each, to the default tolerance or, where the speed-up has a <, for ${PATIENCE} times as long as one thread. ` +
        `All but the first of each are on threads(${THREADS}), which start with the run.`,
    );
    for (const table of [runs, rounds, checkpoints]) printTable(table);
  },
};
