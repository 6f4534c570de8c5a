// Ten-fold cross-validation on random subsets of the OCR words.
import { printTable } from '../harness/report';
import type { Experiment } from './experiment';
import { choose, errorsOf, fit, ocrWords, showCapped } from './ocr-fits';
import { draw } from './plot';
import { holdOut, inTurn, range, shuffled } from './sampling';
import { SIX_LEARNERS } from './six-learners';
import { mean, showSpread } from './statistics';

const SIZES = [100, 150, 200, 250];

export const subsets: Experiment = {
  title: 'Six learners on small training sets',
  data: ['ocr'],
  async run(cache): Promise<void> {
    // Each use takes its words out of the pool, so no two share a word.
    const pool = shuffled(ocrWords(), 1);
    const validation = { name: 'validation', training: pool.splice(0, 150), test: pool.splice(0, 1000) };
    const splitsBySize = SIZES.map((size) => {
      const words = pool.splice(0, size);
      return range(10).map((fold) => ({ name: `${size} words, fold ${fold}`, ...holdOut(words, fold, 10) }));
    });
    const results = await inTurn(SIX_LEARNERS, async (learner) => {
      const constant = await choose(cache, learner, validation);
      const fitsBySize = await inTurn(splitsBySize, (splits) =>
        inTurn(splits, (split) => fit(cache, learner, constant, split)),
      );
      return { learner: learner.name, constant, fitsBySize };
    });

    printTable([
      ['letter error, %', 'penalty', ...SIZES.map((size) => `${size} words`), 'capped'],
      ...results.map(({ learner, constant, fitsBySize }) => [
        learner,
        String(constant),
        ...fitsBySize.map((fits) => showSpread(errorsOf(fits))),
        showCapped(fitsBySize.flat()),
      ]),
    ]);
    const values = results.flatMap(({ learner, fitsBySize }) =>
      fitsBySize.map((fits, index) => ({ learner, words: SIZES[index], error: mean(errorsOf(fits)) })),
    );
    await draw('subsets', {
      description: 'Letter error of six learners against the number of words',
      data: { values },
      width: 400,
      height: 260,
      mark: { type: 'line', point: true },
      encoding: {
        x: { field: 'words', type: 'ordinal', axis: { labelAngle: 0 } },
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
