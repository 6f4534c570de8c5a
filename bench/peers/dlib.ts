import type { Sequence } from '../data/sets';
import { fromRoot, scratchPath, writeScratch } from '../harness/paths';
import { run } from '../harness/run';
import type { Predictions } from '../harness/score';
import { activeFeatures } from './binary-features';

type Words = readonly Sequence<number[]>[];

export interface Result {
  version: string;
  /** The time of training alone. */
  seconds: number;
  iterations: number;
  primal: number;
  dual: number;
  predictions: Predictions;
}

/** Builds the driver for this processor and returns its path. */
export function compile(): string {
  const program = scratchPath('dlib_labeller');
  const source = fromRoot('bench/peers/dlib_labeller.cpp');
  // Debian's dlib brings BLAS and LAPACK, but not the unversioned names that -lblas and -llapack need.
  const libraries = ['-ldlib', '-l:libblas.so.3', '-l:liblapack.so.3', '-pthread'];
  run(
    ['c++', '-std=c++17', '-O3', '-march=native', source, '-o', program, ...libraries],
    'This needs a C++ compiler and dlib. On Debian: apt install g++ libdlib-dev',
  );
  return program;
}

function writeWords(name: string, words: Words, labels: readonly string[]): string {
  const lines = words.flatMap(({ input, output }) => [
    input.length,
    ...input.map(activeFeatures).map((on, at) => [labels.indexOf(output[at]), on.length, ...on].join(' ')),
  ]);
  return writeScratch(name, lines.join('\n'));
}

/** Trains on vectors of zeros and ones, to a relative gap of `tolerance`. `C` multiplies the summed loss. */
export function trainAndTag(
  program: string,
  training: Words,
  test: Words,
  { C, tolerance }: { C: number; tolerance: number },
): Result {
  const names = [...new Set([...training, ...test].flatMap(({ output }) => output))];
  const files = [writeWords('dlib-train.txt', training, names), writeWords('dlib-test.txt', test, names)];
  const numbers = [names.length, training[0].input[0].length + 1, C, tolerance].map(String);
  const { labels, ...result }: Omit<Result, 'predictions'> & { labels: number[] } = JSON.parse(
    run([program, ...files, ...numbers]),
  );
  let next = 0;
  return { ...result, predictions: test.map(({ input }) => input.map(() => names[labels[next++]])) };
}
