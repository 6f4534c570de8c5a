// The counterpart of peers/run_sklearn.py. Each run has a new process, so it pays for compiling the core.
import { readFileSync } from 'node:fs';
import { type Example, type Features, multiclass, train } from 'maxmargin';
import { answerJob } from '../../harness/jobs';
import { cpuTimed } from '../../harness/measure';

export type Row = Example<Features | string, string>;

/** The splits hold indices into the examples. */
export interface Trial {
  examples: Row[];
  splits: { training: number[]; test: number[] }[];
}

export interface Outcome {
  tool: string;
  accuracy: number;
  /** The processor time of one training, from raw inputs in memory. */
  seconds: number;
  predictionsPerSecond: number;
}

async function classify(path: string): Promise<Outcome> {
  const { examples, splits }: Trial = JSON.parse(readFileSync(path, 'utf8'));
  let [right, count, seconds, predictSeconds] = [0, 0, 0, 0];
  for (const split of splits) {
    const [training, test] = [split.training, split.test].map((indices) => indices.map((at) => examples[at]));
    const [model, trained] = await cpuTimed(() => train(multiclass(), training));
    const [guesses, predicted] = await cpuTimed(() => test.map(({ input }) => model.predict(input)));
    right += test.filter(({ output }, at) => output === guesses[at]).length;
    count += test.length;
    seconds += trained / splits.length;
    predictSeconds += predicted;
  }
  return {
    tool: 'maxmargin',
    accuracy: right / count,
    seconds,
    predictionsPerSecond: count / predictSeconds,
  };
}

const jobs = { classify };
export type Jobs = typeof jobs;

await answerJob(jobs);
