// The jobs of the growth suite. Each runs in a process of its own, so that its memory is its own:
// the arguments are a job's name and its arguments as JSON, and the answer is one line of JSON.

import { dirname } from 'node:path';
import {
  type Example,
  evaluate,
  type GraphInput,
  graph,
  grid,
  load,
  type Model,
  multiclass,
  multilabel,
  type Structure,
  type TrainOptions,
  tagger,
  train,
} from 'maxmargin';
import { edgeFeatures, pixelFeatures, readHorse } from '../../../examples/horse-features';
import { CHUNKING_TEMPLATES } from '../../data/chunking-templates';
import { documents, enlarged } from '../../data/large';
import { conll2000, dataPath, type Sequence } from '../../data/sets';
import { answerJob } from '../../harness/jobs';
import { cpuSeconds, cpuTimed } from '../../harness/measure';
import { baselineRelease } from '../../harness/releases';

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

export interface LabelsRun extends Run {
  pairs: string;
  /** With the first prediction. */
  loadSeconds: number;
  secondsPerInput: number;
  peakBytesInUse: number;
}

const peakBytes = (): number => 1024 * process.resourceUsage().maxRSS;

type Trained = Pick<Model, 'labels' | 'report' | 'save'>;

async function measure(fit: (hooks: TrainOptions) => Promise<Trained>): Promise<[Run, saved: Uint8Array]> {
  const startBytes = process.memoryUsage.rss();
  const start = cpuSeconds();
  const passEnds: number[] = [];
  const model = await fit({ onProgress: () => passEnds.push(cpuSeconds() - start) });
  const seconds = cpuSeconds() - start;
  const saved = model.save();
  const run = {
    seconds,
    passEnds,
    gap: model.report?.gap ?? Number.NaN,
    labels: model.labels.length,
    startBytes,
    peakBytes: peakBytes(),
    modelBytes: saved.length,
  };
  return [run, saved];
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

const HELD_OUT_DOCUMENTS = 2000;

/** Trains on all but the last documents, and tries the saved model on those. */
async function classify(structure: Structure, examples: Example[]): Promise<LabelsRun> {
  const heldOut = examples.splice(-HELD_OUT_DOCUMENTS);
  const [run, bytes] = await measure((hooks) => train(structure, examples, hooks));
  const [model, loadSeconds] = await cpuTimed(() => {
    const loaded = load(bytes);
    loaded.predict(heldOut[0].input);
    return loaded;
  });
  const [, seconds] = await cpuTimed(() => evaluate(model, heldOut));
  return {
    ...run,
    pairs: String(model.options.pairs),
    loadSeconds,
    secondsPerInput: seconds / heldOut.length,
    peakBytesInUse: peakBytes(),
  };
}

function* horses(count: number): Generator<Example<GraphInput, Int32Array>> {
  for (let number = 1; number <= count; number++) {
    const { image, mask } = readHorse(dirname(dataPath('horses', 'images')), number);
    const edges = grid(image.width, image.height);
    yield {
      input: { nodes: pixelFeatures(image), edges, edgeFeatures: edgeFeatures(image, edges) },
      output: mask,
    };
  }
}

const JOBS = {
  multiclass(count: number, labels: number): Promise<LabelsRun> {
    const examples = Array.from(documents(count + HELD_OUT_DOCUMENTS, labels, 1), ({ input, output }) => ({
      input,
      output: output[0],
    }));
    return classify(multiclass({ labels: labelNames(labels) }), examples);
  },
  multilabel(count: number, labels: number): Promise<LabelsRun> {
    const examples = [...documents(count + HELD_OUT_DOCUMENTS, labels, 3)];
    return classify(multilabel({ labels: labelNames(labels) }), examples);
  },
  async chunking(copies: number, maxPasses: number): Promise<TextRun> {
    const sentences = conll2000('train');
    const structure = tagger({ templates: CHUNKING_TEMPLATES });
    const [run] = await measure((hooks) =>
      train(structure, enlarged(sentences, copies), { maxPasses, ...hooks }),
    );
    return { ...run, ...countText(enlarged(sentences, copies)) };
  },
  async pixels(count: number, isStreamed: boolean, maxPasses: number, isBaseline: boolean): Promise<Run> {
    const library = (isBaseline && (await baselineRelease())?.library) || { graph, train };
    const examples = isStreamed ? horses(count) : [...horses(count)];
    const structure = library.graph({ labels: ['ground', 'horse'], associative: true });
    const [run] = await measure((hooks) => library.train(structure, examples, { maxPasses, ...hooks }));
    return run;
  },
};

export type Jobs = typeof JOBS;

await answerJob(JOBS);
