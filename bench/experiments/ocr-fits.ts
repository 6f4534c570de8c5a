// What the OCR experiments share: the words, one fit, and the choice of a constant.
import { chain, multiclass, type TrainOptions, train } from 'maxmargin';
import { ocr, type Sequence } from '../data/sets';
import { tokenAccuracy } from '../harness/score';
import type { Cache } from './cache';
import { inTurn, type Split } from './sampling';

export type Word = Sequence<Uint8Array>;

/** Training options that are plain data, and so can be part of a cache key. */
export type Options = Omit<TrainOptions, 'adapt' | 'validation' | 'onProgress' | 'signal'>;

export interface Learner {
  name: string;
  /** Classifies each letter alone, with no chain. */
  isUnstructured?: boolean;
  /** The constants to choose from. */
  grid: readonly number[];
  options(constant: number): Options;
}

export interface NamedSplit extends Split<Word> {
  /** Stands for the words in cache keys. */
  name: string;
}

export interface Fit {
  /** The share of wrong test letters. */
  error: number;
  /** Whether it ran out of passes before it reached the tolerance. */
  isCapped: boolean;
}

/** Looser than the defaults, since the experiments take several hundred fits. */
export const STOPPING = { tolerance: 0.05, maxPasses: 100 } as const;

/** The pixels are bytes, which are quicker to hand to the core than arrays of numbers. */
export function ocrWords(): (Word & { fold: number })[] {
  return ocr().map((word) => ({ ...word, input: word.input.map((pixels) => Uint8Array.from(pixels)) }));
}

async function fitLetters({ training, test }: Split<Word>, options: Options): Promise<Fit> {
  const letters = training.flatMap(({ input, output }) =>
    input.map((pixels, position) => ({ input: pixels, output: output[position] })),
  );
  const model = await train(multiclass(), letters, { learner: 'm3n', ...options });
  const predictions = test.map(({ input }) => input.map((pixels) => model.predict(pixels)));
  return { error: 1 - tokenAccuracy(test, predictions), isCapped: model.report?.stop === 'max-passes' };
}

async function fitWords({ training, test }: Split<Word>, options: Options): Promise<Fit> {
  const model = await train(chain(), training, options);
  const predictions = test.map(({ input }) => model.predict(input));
  return { error: 1 - tokenAccuracy(test, predictions), isCapped: model.report?.stop === 'max-passes' };
}

export function fit(cache: Cache, learner: Learner, constant: number, split: NamedSplit): Promise<Fit> {
  const options = { ...STOPPING, ...learner.options(constant) };
  const [unit, work] = learner.isUnstructured ? ['letters', fitLetters] : ['words', fitWords];
  return cache([split.name, unit, options], () => work(split, options));
}

/** The constant with the least error on `validation.test`; of equals, the first. */
export async function choose(cache: Cache, learner: Learner, validation: NamedSplit): Promise<number> {
  if (learner.grid.length === 1) return learner.grid[0];
  const fits = await inTurn(learner.grid, (constant) => fit(cache, learner, constant, validation));
  const errors = fits.map(({ error }) => error);
  return learner.grid[errors.indexOf(Math.min(...errors))];
}

export const errorsOf = (fits: readonly Fit[]): number[] => fits.map(({ error }) => error);
export const showCapped = (fits: readonly Fit[]): string =>
  `${fits.filter(({ isCapped }) => isCapped).length} of ${fits.length}`;
