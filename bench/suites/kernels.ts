import { setTimeout as sleep } from 'node:timers/promises';
import { median } from '../harness/measure';
import { fromRoot } from '../harness/paths';
import { printParagraph, printTable, showRatio, tell } from '../harness/report';
import type { Suite } from '../harness/suite';

/** The exports of bench/assembly/kernels.ts. */
type Calls = Record<string, (...values: number[]) => number>;

const [SCALAR, SIMD] = [0, 1];
const WARM_UP_MS = 40;
const ROUND_MS = 15;
const ROUNDS_PER_REPEAT = 3;
/** Of an answer's size, or of 1 if that is more. The two forms round differently. */
const AGREEMENT = 1e-4;

const KERNELS = [
  ['accumulate', 'sum 19 rows of 24 weights', 'token'],
  ['accumulateValues', 'the same, each times a value', 'token'],
  ['update', 'add a step to 19 such rows', 'token'],
  ['viterbi', 'Viterbi, 23 labels', 'token'],
  ['forwardBackward', 'forward-backward, 23 labels', 'token'],
  ['exp', 'exp', 'item'],
  ['log', 'log', 'item'],
  ['dot', 'dot product, summed in f64', 'item'],
  ['addScaled', 'y += a·x', 'item'],
  ['sumProduct', 'vector × matrix, 128 × 28', 'item'],
  ['polynomialRow', 'cubic kernel row, 64 components', 'point'],
  ['rbfRow', 'RBF kernel row', 'point'],
  ['jensenTsallisRow', 'Jensen-Tsallis kernel row', 'point'],
] as const;

const CACHED_ROWS = 200;
const CONLL_ROWS = 340_000;
const TABLES = [
  ['19 KB, in cache', CACHED_ROWS, false],
  ["33 MB as for CoNLL-2000, rows by Zipf's law", CONLL_ROWS, true],
  ['33 MB, rows drawn evenly', CONLL_ROWS, false],
  ['330 MB, rows drawn evenly', 10 * CONLL_ROWS, false],
] as const;

async function compile(): Promise<Calls> {
  tell('Compiling the kernels');
  // The compiler takes a second to import, which other suites need not wait for.
  const { default: asc } = await import('assemblyscript/asc');
  let binary = new Uint8Array();
  const { error, stderr } = await asc.main(
    ['--config', 'asconfig.json', '--baseDir', fromRoot('bench/assembly')],
    {
      writeFile(_, contents): void {
        binary = new Uint8Array(contents as Uint8Array);
      },
    },
  );
  if (error) throw new Error(`${error.message}\n${stderr}`);
  const module = new WebAssembly.Module(binary);
  const refuse = (name: string) => (): never => {
    throw new Error(`A kernel called ${name}.`);
  };
  const host = Object.fromEntries(WebAssembly.Module.imports(module).map(({ name }) => [name, refuse(name)]));
  return new WebAssembly.Instance(module, { host }).exports as Calls;
}

function nanosecondsPerUnit(work: () => number, milliseconds: number): number {
  const start = performance.now();
  let units = 0;
  // Reading the clock would otherwise weigh on the shortest calls.
  for (let calls = 1; performance.now() - start < milliseconds; calls += 1 + (calls >> 2))
    for (let i = 0; i < calls; i++) units += work();
  return (1e6 * (performance.now() - start)) / units;
}

/** The median for each work, which returns its units. They take turns, so that a slow spell falls on all. */
async function race(repeats: number, works: (() => number)[]): Promise<number[]> {
  for (const work of works) nanosecondsPerUnit(work, WARM_UP_MS);
  // Lets the optimising compiler finish.
  await sleep(WARM_UP_MS);
  const rounds = Array.from({ length: ROUNDS_PER_REPEAT * repeats }, () =>
    works.map((work) => nanosecondsPerUnit(work, ROUND_MS)),
  );
  return works.map((_, index) => median(rounds.map((round) => round[index])));
}

function requireAgreement(calls: Calls, kernel: string): void {
  const [scalar, simd] = [SCALAR, SIMD].map((form) => {
    calls.rewind();
    calls[kernel](form);
    return Array.from({ length: calls.answerLength() }, (_, index) => calls.answerAt(index));
  });
  const agrees = (value: number, index: number): boolean =>
    Math.abs(value - simd[index]) <= AGREEMENT * Math.max(1, Math.abs(value));
  if (scalar.length !== simd.length || !scalar.some((value) => value !== 0) || !scalar.every(agrees))
    throw new Error(`The two forms of ${kernel} answer differently.`);
}

async function compareForms(calls: Calls, repeats: number): Promise<void> {
  calls.useTable(CACHED_ROWS, 0);
  const rows = [['Kernel', 'ns per', 'Scalar', 'SIMD', 'Ratio']];
  for (const [kernel, title, unit] of KERNELS) {
    requireAgreement(calls, kernel);
    const run = calls[kernel];
    const [scalar, simd] = await race(repeats, [() => run(SCALAR), () => run(SIMD)]);
    const times = [scalar, simd].map((time) => time.toFixed(time < 10 ? 2 : 0));
    rows.push([title, unit, ...times, showRatio(scalar / simd)]);
  }
  printTable(rows);
}

async function compareBandwidth(calls: Calls, repeats: number): Promise<void> {
  const rows = [['Table', 'Scalar sum', 'SIMD sum', 'Reading the same rows', 'Reading in order']];
  const bytes = calls.bytesPerToken();
  for (const [title, rowCount, isZipf] of TABLES) {
    calls.useTable(rowCount, Number(isZipf));
    requireAgreement(calls, 'accumulate');
    const sums = [SCALAR, SIMD].map((form) => () => bytes * calls.accumulate(form));
    const times = await race(repeats, [...sums, calls.readDrawnRows, calls.readInOrder]);
    rows.push([title, ...times.map((time) => (1 / time).toFixed(1))]);
  }
  printParagraph('Accumulation beside the bandwidth of one core, in GB of weights a second.');
  printTable(rows);
}

export const kernels: Suite = {
  title: 'Kernels beside their scalar forms, and beside the memory',
  data: [],
  async run({ repeats }): Promise<void> {
    const calls = await compile();
    await compareForms(calls, repeats);
    await compareBandwidth(calls, repeats);
  },
};
