// The jobs of the growth suite. Each runs in a process of its own, so that its memory is its own:
// the arguments are a job's name and its arguments as JSON, and the answer is one line of JSON.

import { type Model, multiclass, multilabel, type TrainOptions, tagger, train } from 'maxmargin';
import { CHUNKING_TEMPLATES } from './chunking-templates';
import { conll2000, type Sequence } from './data';
import { documents, enlarged, wholeBrown } from './growth-data';
import { cpuSeconds } from './measure';

export interface Run {
  /** CPU time, as are all times here. */
  seconds: number;
  /** When each pass ended. The first includes reading the examples. */
  passEnds: number[];
  gap: number;
  labels: number;
  /** Resident memory before training began. */
  startBytes: number;
  peakBytes: number;
  modelBytes: number;
}

export interface TextRun extends Run {
  tokens: number;
  words: number;
}

type Trained = Pick<Model, 'labels' | 'report' | 'save'>;

async function measure(fit: (hooks: TrainOptions) => Promise<Trained>): Promise<Run> {
  const startBytes = process.memoryUsage.rss();
  const start = cpuSeconds();
  const passEnds: number[] = [];
  const model = await fit({ onProgress: () => passEnds.push(cpuSeconds() - start) });
  return {
    seconds: cpuSeconds() - start,
    passEnds,
    gap: model.report?.gap ?? Number.NaN,
    labels: model.labels.length,
    startBytes,
    peakBytes: process.resourceUsage().maxRSS * 1024,
    modelBytes: model.save().length,
  };
}

function countText(sentences: Iterable<Sequence<string | string[]>>): { tokens: number; words: number } {
  const words = new Set<string>();
  let tokens = 0;
  for (const { input } of sentences) {
    tokens += input.length;
    for (const token of input) words.add(typeof token === 'string' ? token : token[0]);
  }
  return { tokens, words: words.size };
}

const labelNames = (count: number): string[] => Array.from({ length: count }, (_, id) => `y${id}`);

const JOBS = {
  multiclass(count: number, labels: number, options: TrainOptions): Promise<Run> {
    const examples = [...documents(count, labels, 1)].map(({ input, output }) => ({
      input,
      output: output[0],
    }));
    const structure = multiclass({ labels: labelNames(labels) });
    return measure((hooks) => train(structure, examples, { ...options, ...hooks }));
  },
  multilabel(count: number, labels: number, options: TrainOptions): Promise<Run> {
    const structure = multilabel({ labels: labelNames(labels) });
    return measure((hooks) => train(structure, documents(count, labels, 3), { ...options, ...hooks }));
  },
  async brown(maxPasses: number): Promise<TextRun> {
    const run = await measure((hooks) => train(tagger(), wholeBrown(), { maxPasses, ...hooks }));
    return { ...run, ...countText(wholeBrown()) };
  },
  async chunking(copies: number, maxPasses: number): Promise<TextRun> {
    const sentences = conll2000('train');
    const structure = tagger({ templates: CHUNKING_TEMPLATES });
    const run = await measure((hooks) =>
      train(structure, enlarged(sentences, copies), { maxPasses, ...hooks }),
    );
    return { ...run, ...countText(enlarged(sentences, copies)) };
  },
};

export type Jobs = typeof JOBS;

const [name, json] = process.argv.slice(2);
const job = JOBS[name as keyof Jobs] as (...values: unknown[]) => Promise<Run>;
console.log(JSON.stringify(await job(...JSON.parse(json))));
