// Which weights each learner keeps when every letter gets as many random pixels as real ones.
import { chain, train } from 'maxmargin';
import { printTable } from '../harness/report';
import { tokenAccuracy } from '../harness/score';
import type { Experiment } from './experiment';
import { choose, fit, type Options, ocrWords, STOPPING, type Word } from './ocr-fits';
import { draw } from './plot';
import { inTurn, randomNumbers, range, type Split, shuffled } from './sampling';
import { SIX_LEARNERS } from './six-learners';
import { mean, showShare } from './statistics';

const PIXELS = 128;

/** A weight counts as large from this share of the model's largest pixel weight. */
const LARGE = 0.05;

interface Selection {
  error: number;
  isCapped: boolean;
  /** The absolute weights of each pixel, one per label: the real pixels, then the random ones. */
  sizes: number[][];
}

function withNoise(words: readonly Word[], density: number, seed: number): Word[] {
  return words.map(({ input, output }, index) => ({
    input: input.map((pixels, position) => {
      const draws = randomNumbers(PIXELS, `${seed} ${index} ${position}`);
      return Uint8Array.from([...pixels, ...draws.map((draw) => Number(draw < density))]);
    }),
    output,
  }));
}

async function select({ training, test }: Split<Word>, options: Options): Promise<Selection> {
  const model = await train(chain(), training, options);
  const sizes = range(2 * PIXELS).map(() => model.labels.map(() => 0));
  for (const { component, label, weight } of model.weights()) {
    if (component !== undefined) sizes[component][model.labels.indexOf(label)] = Math.abs(weight);
  }
  const predictions = test.map(({ input }) => model.predict(input));
  return {
    error: 1 - tokenAccuracy(test, predictions),
    isCapped: model.report?.stop === 'max-passes',
    sizes,
  };
}

function summarise(sizes: readonly number[][]): string[] {
  const [real, random] = [sizes.slice(0, PIXELS).flat(), sizes.slice(PIXELS).flat()];
  const showAbove = (floor: number): string =>
    [real, random].map((group) => showShare(mean(group.map((size) => Number(size > floor))))).join(' / ');
  const randomMass = mean(random) / (mean(real) + mean(random));
  return [showAbove(0), showAbove(LARGE * Math.max(...real, ...random)), showShare(randomMass)];
}

export const features: Experiment = {
  title: 'Feature selection',
  data: ['ocr'],
  async run(cache): Promise<void> {
    const pool = shuffled(ocrWords(), 2);
    const clean = [250, 500, 1000].map((count) => pool.splice(0, count));
    const density = mean(clean[0].flatMap(({ input }) => input.flatMap((pixels) => [...pixels])));
    const [training, validation, test] = clean.map((words, seed) => withNoise(words, density, seed));

    const results = await inTurn(SIX_LEARNERS, async (learner) => {
      const constant = await choose(cache, learner, { name: 'validation', training, test: validation });
      const options = { ...STOPPING, ...learner.options(constant) };
      const noisy = await cache(['test', options], () => select({ training, test }, options));
      const control = await fit(cache, learner, constant, {
        name: 'clean',
        training: clean[0],
        test: clean[2],
      });
      return { learner: learner.name, constant, control, ...noisy };
    });

    printTable([
      [
        '',
        'penalty',
        'not zero: real / random',
        'large: real / random',
        'share of ‖w‖₁ on random',
        'error',
        'error without them',
      ],
      ...results.map(({ learner, constant, sizes, error, isCapped, control }) => [
        isCapped ? `${learner} (capped)` : learner,
        String(constant),
        ...summarise(sizes),
        showShare(error),
        showShare(control.error),
      ]),
    ]);
    const values = results.flatMap(({ learner, sizes }) => {
      const means = sizes.map(mean);
      const largest = Math.max(...means);
      return means.map((size, pixel) => ({
        learner,
        pixel,
        kind: pixel < PIXELS ? 'real pixels' : 'random pixels',
        size: Number((size / largest).toFixed(2)),
      }));
    });
    await draw('features', {
      description: 'The mean absolute weight of each real and each random pixel, for six learners',
      data: { values },
      width: 256,
      height: 80,
      mark: { type: 'area', interpolate: 'step', aria: false },
      encoding: {
        facet: { field: 'learner', sort: null, columns: 3 },
        x: {
          field: 'pixel',
          type: 'quantitative',
          scale: { nice: false },
          axis: { values: [0, 64, 128, 192] },
        },
        y: { field: 'size', type: 'quantitative', title: 'relative weight', stack: null },
        color: { field: 'kind', sort: null, legend: { orient: 'bottom' } },
      },
    });
  },
};
