// The jobs of the scale suite. Each runs in a process of its own, so that its memory is its own:
// the arguments are a job's name and its numbers, and the answer is one line of JSON.
import { setImmediate } from 'node:timers/promises';
import { type Example, load, type Model, type Tagger, tagger, train } from 'maxmargin';
import { answerJob } from '../../harness/jobs';
import { timed } from '../../harness/measure';

export interface Cost {
  seconds: number;
  /** Resident memory when the input was ready and the work not begun. */
  startBytes: number;
  peakBytes: number;
}

export interface Trace {
  seconds: number;
  /** The highest resident memory within each of `STAGES` equal parts of the loop. */
  stageBytes: number[];
}

const STAGES = 5;
const SAMPLES_PER_STAGE = 50;
const WORDS = 2000;
const SENTENCE_LENGTH = 10;
const FEW_LABELS = 10;
const SHORT_TEMPLATES = 'U:%x[0,0]\nB';

/** A sequence that takes each word in turn, in a scattered order. A word decides its label. */
function sequence(start: number, length: number, labels: number): Example<string[], string[]> {
  const ids = Array.from({ length: WORDS }, (_, index) => (index * 7919) % WORDS);
  const repeat = (cycle: string[]): string[] => Array.from({ length }, (_, i) => cycle[(start + i) % WORDS]);
  return { input: repeat(ids.map((id) => `w${id}`)), output: repeat(ids.map((id) => `L${id % labels}`)) };
}

function smallModel(labels: number, templates?: string): Promise<Model<Tagger>> {
  const examples = Array.from({ length: WORDS / SENTENCE_LENGTH }, (_, index) =>
    sequence(index * SENTENCE_LENGTH, SENTENCE_LENGTH, labels),
  );
  return train(tagger({ templates }), examples, { learner: 'perceptron', maxPasses: 1 });
}

async function cost(work: () => unknown): Promise<Cost> {
  const startBytes = process.memoryUsage.rss();
  const [, seconds] = await timed(work);
  return { seconds, startBytes, peakBytes: process.resourceUsage().maxRSS * 1024 };
}

/** Calls `step` so many times. Unless `yields`, the event loop never runs in between. */
async function trace(steps: number, yields: boolean, step: (index: number) => unknown): Promise<Trace> {
  const stageBytes: number[] = new Array(STAGES).fill(0);
  const period = Math.ceil(steps / STAGES / SAMPLES_PER_STAGE);
  const [, seconds] = await timed(async () => {
    for (let index = 0; index < steps; index++) {
      step(index);
      if (yields) await setImmediate();
      if (index % period !== 0) continue;
      const stage = Math.floor((STAGES * index) / steps);
      stageBytes[stage] = Math.max(stageBytes[stage], process.memoryUsage.rss());
    }
  });
  return { seconds, stageBytes };
}

async function loadAndDrop(models: number, yields: boolean): Promise<Trace> {
  const bytes = (await smallModel(FEW_LABELS, SHORT_TEMPLATES)).save();
  return trace(models, yields, () => load(bytes, 'tagger').predict(['w1', 'w2', 'w3']));
}

const JOBS = {
  async predict(tokens: number, labels: number): Promise<Cost> {
    const model = await smallModel(labels);
    const { input } = sequence(0, tokens, labels);
    return cost(() => model.predict(input));
  },
  train(tokens: number, labels: number): Promise<Cost> {
    const example = sequence(0, tokens, labels);
    return cost(() => train(tagger(), [example], { maxPasses: 1 }));
  },
  loadInOneLoop: (models: number): Promise<Trace> => loadAndDrop(models, false),
  loadAndYield: (models: number): Promise<Trace> => loadAndDrop(models, true),
  async predictNewTokens(predictions: number): Promise<Trace> {
    const model = await smallModel(FEW_LABELS, SHORT_TEMPLATES);
    return trace(predictions, false, (index) => model.predict(['w1', index.toString(36)]));
  },
} satisfies Record<string, (...numbers: number[]) => Promise<Cost | Trace>>;

export type Jobs = typeof JOBS;

await answerJob(JOBS);
