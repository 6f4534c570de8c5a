// Laplacian CRFs: the error of each learner on Middlebury's stereo pairs, and the speed of MAP and of training.
import loadHighs from 'highs';
import { type LaplacianTrainOptions, laplacian, type Progress, train } from 'maxmargin';
import { totalVariation } from 'maxmargin/inference';
import {
  l1Regression,
  meanError,
  type Predictor,
  ridgeRegression,
  tuneGaussian,
  tuneLaplacian,
} from '../depth/baselines';
import { mapAsLp } from '../depth/highs-map';
import { madeUpImage } from '../depth/made-up';
import { classicScenes, HALVES, scene2006 } from '../depth/scenes';
import { type DepthExample, stereoExample } from '../depth/stereo';
import { printParagraph, printTable, showMegabytes, showRatio, showSeconds, tell } from '../report';
import type { Suite } from '../suite';

/** With the seconds of processor time that it took. */
async function cpuTimed<Result>(work: () => Result | Promise<Result>): Promise<[Result, number]> {
  const start = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(start);
  return [result, (user + system) / 1e6];
}

async function medianSeconds(work: () => unknown, repeats: number): Promise<number> {
  const times: number[] = [];
  while (times.length < repeats) times.push((await cpuTimed(work))[1]);
  return times.sort((a, b) => a - b)[repeats >> 1];
}

const showMilliseconds = (seconds: number): string => `${(1000 * seconds).toFixed(0)} ms`;

async function timeTraining(): Promise<void> {
  const images = Array.from({ length: 9 }, (_, seed) => madeUpImage(305, 55, 50, seed));
  let peak = 0;
  const onProgress = (): void => {
    peak = Math.max(peak, process.memoryUsage.rss());
  };
  const [{ report }, seconds] = await cpuTimed(() => train(laplacian(), images, { onProgress }));
  printParagraph(
    'Training on nine made-up images of 55 × 305 nodes, with 50 features on a node and 3 on an edge: ' +
      `${showSeconds(seconds)} for ${report?.passes} passes, with at most ${showMegabytes(peak)} resident after a pass.`,
  );
}

/** Noisy values on a grid, with weights that follow its colours and have the given mean. */
function mapProblem(
  width: number,
  height: number,
  meanWeight: number,
): [Float64Array, Uint32Array, Float64Array] {
  const { nodes, edges, edgeFeatures: F } = madeUpImage(width, height, 1, 1).input;
  const likeness = F.data.filter((_, i) => i % F.columns === 1);
  const mean = likeness.reduce((sum, value) => sum + value) / likeness.length;
  return [nodes.data, edges, likeness.map((value) => (value * meanWeight) / mean)];
}

async function timeMap(): Promise<void> {
  const highs = await loadHighs();
  const rows = [['mean weight', '55 × 305', 'HiGHS', 'speed-up', '174 × 964', 'growth']];
  for (const meanWeight of [0.5, 2, 10]) {
    const [small, large] = [mapProblem(305, 55, meanWeight), mapProblem(964, 174, meanWeight)];
    const { score } = totalVariation(...small);
    const ours = await medianSeconds(() => totalVariation(...small), 21);
    const tenfold = await medianSeconds(() => totalVariation(...large), 5);
    const program = mapAsLp(...small);
    const [{ ObjectiveValue }, whole] = await cpuTimed(() => highs.solve(program, { output_flag: false }));
    if (!(Math.abs(ObjectiveValue + score) <= 1e-6 * ObjectiveValue))
      throw new Error(`HiGHS found the energy ${ObjectiveValue}, and totalVariation ${-score}`);
    // A run that may take no step costs what reading the program and writing its solution do.
    const idle = { output_flag: false, presolve: 'off', simplex_iteration_limit: 0 } as const;
    const theirs = whole - (await cpuTimed(() => highs.solve(program, idle)))[1];
    rows.push([
      `${meanWeight}`,
      showMilliseconds(ours),
      showSeconds(theirs),
      showRatio(theirs / ours),
      showMilliseconds(tenfold),
      showRatio(tenfold / ours),
    ]);
  }
  printParagraph(
    'MAP on a grid, beside HiGHS (WebAssembly, less its reading and writing), which finds the same energy:',
  );
  printTable(rows);
}

/** Each method's name, and how to fit it to these examples. Later ones build on earlier ones. */
async function* fitMethods(examples: readonly DepthExample[]): AsyncGenerator<[string, Predictor]> {
  const fit = async (
    options: LaplacianTrainOptions,
    adapt = (example: DepthExample): DepthExample => example,
  ): Promise<Predictor> => {
    const model = await train(laplacian(), examples.map(adapt), options);
    return (example) => model.predict(adapt(example).input);
  };
  const ridge = ridgeRegression(examples);
  yield ['ridge regression', ridge];
  const l1 = await l1Regression(examples);
  yield ['L1 regression', l1];
  yield ['Gaussian CRF, tuned', tuneGaussian(ridge, examples).predict];
  const tuned = tuneLaplacian(l1, examples);
  yield ['L1 regression + MAP, tuned', tuned.predict];
  const withWeights = (example: DepthExample): DepthExample => ({
    ...example,
    input: { ...example.input, edgeFeatures: { data: tuned.weightsOf(example), columns: 1 } },
  });
  const fixed = { learner: 'mmqp', edgeWeights: 'fixed' } as const;
  yield [
    '`mmqp`, tuned fixed weights, C1 = C2',
    await fit({ ...fixed, C: 1, C1: 1.1, C2: 1.1 }, withWeights),
  ];
  yield ['`mmqp`, tuned fixed weights', await fit(fixed, withWeights)];
  yield ['`mmqp`, learned weights', await fit({ learner: 'mmqp' })];
  const afterCuts = ({ pass, gap }: Progress): unknown => pass > 1 && (gap as number) <= 1e-3 && 'stop';
  yield ['`direct`, its two convex steps', await fit({ onProgress: afterCuts })];
  yield ['`direct`', await fit({})];
}

async function compareLearners(): Promise<void> {
  const halves = HALVES.map((names) => names.map((name) => stereoExample(scene2006(name))));
  const classic = classicScenes().map(stereoExample);
  const errors = new Map<string, { held: number[]; classic: number }>();
  for (const [half, examples] of halves.entries()) {
    for await (const [name, predict] of fitMethods(examples)) {
      const row = errors.get(name) ?? { held: [], classic: 0 };
      row.held.push(meanError(predict, halves[1 - half]));
      row.classic += meanError(predict, classic) / halves.length;
      errors.set(name, row);
      tell(`trained on half ${half + 1}: ${name}, ${row.held[half].toFixed(2)}`);
    }
  }
  printParagraph(
    'Mean absolute error of disparity in pixels, trained on one half of the 2006 scenes at a time:',
  );
  printTable([
    ['method', 'first half → second', 'second → first', 'mean', 'classic scenes'],
    ...[...errors].map(([name, { held, classic }]) => [
      name,
      ...[...held, (held[0] + held[1]) / 2, classic].map((error) => error.toFixed(2)),
    ]),
  ]);
}

export const laplacianSuite: Suite = {
  title: 'Laplacian CRFs',
  data: ['depth'],
  async run(): Promise<void> {
    // First, so that the resident size is its own.
    await timeTraining();
    await timeMap();
    await compareLearners();
  },
};
