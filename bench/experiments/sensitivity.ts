// Letter error over the lecture's grids of regularisation constants.
import { printTable } from '../harness/report';
import type { Experiment } from './experiment';
import { errorsOf, fit, type Learner, ocrWords, showCapped } from './ocr-fits';
import { draw } from './plot';
import { inTurn, range, shuffled } from './sampling';
import { l1Crf, l2Crf, laplace, m3n } from './six-learners';
import { mean, showShare } from './statistics';

const CRF_GRID = [0.001, 0.01, 0.1, 1, 4, 9, 16];
const MARGIN_GRID = [1, 4, 9, 16, 25, 36, 49, 64, 81];

// The lecture does not say whether the M3N's constant weighs the penalty or the loss, so both are run.
const LEARNERS: readonly Learner[] = [
  { name: 'L1-CRF, l1', grid: CRF_GRID, options: l1Crf },
  { name: 'L2-CRF, l2', grid: CRF_GRID, options: l2Crf },
  { name: 'M3N, l2', grid: MARGIN_GRID, options: m3n },
  { name: 'M3N, C', grid: MARGIN_GRID, options: (C) => ({ C }) },
  { name: 'Laplace MaxEnDNet, λ', grid: MARGIN_GRID, options: laplace },
];

export const sensitivity: Experiment = {
  title: 'Sensitivity to the regularisation constant',
  data: ['ocr'],
  async run(cache): Promise<void> {
    const pool = shuffled(ocrWords(), 4);
    const test = pool.splice(0, 1000);
    const splits = range(3).map((sample) => ({
      name: `sample ${sample}`,
      training: pool.splice(0, 100),
      test,
    }));
    const results = await inTurn(LEARNERS, async (learner) => {
      const fits = await inTurn(learner.grid, (constant) =>
        inTurn(splits, (split) => fit(cache, learner, constant, split)),
      );
      return { ...learner, fits: fits.flat(), errors: fits.map((repeats) => mean(errorsOf(repeats))) };
    });

    printTable([
      ['learner and constant', 'best', 'worst', 'range, points', 'capped'],
      ...results.map(({ name, errors, fits }) => {
        const [best, worst] = [Math.min(...errors), Math.max(...errors)];
        return [name, showShare(best), showShare(worst), (100 * (worst - best)).toFixed(1), showCapped(fits)];
      }),
    ]);
    const values = results.flatMap(({ name, grid, errors }) =>
      grid.map((constant, index) => ({ learner: name, constant, error: errors[index] })),
    );
    await draw('sensitivity', {
      description: 'Letter error against the regularisation constant',
      data: { values },
      width: 440,
      height: 300,
      mark: { type: 'line', point: true },
      encoding: {
        x: {
          field: 'constant',
          type: 'quantitative',
          scale: { type: 'log' },
          axis: { values: [0.001, 0.01, 0.1, 1, 10, 100], format: '~g' },
        },
        y: {
          field: 'error',
          type: 'quantitative',
          title: 'letter error',
          scale: { zero: false },
          axis: { format: '.0%' },
        },
        color: { field: 'learner', sort: null },
      },
    });
  },
};
