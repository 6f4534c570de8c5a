// Train on one OCR fold and test on the other nine: SVM, CRF and M3N, by kernel.
import { printParagraph, printTable } from '../harness/report';
import type { Experiment } from './experiment';
import { choose, errorsOf, fit, type Learner, ocrWords, showCapped } from './ocr-fits';
import { draw } from './plot';
import { holdOut, inTurn, range } from './sampling';
import { mean, showShare, showSpread } from './statistics';

const KERNELS = ['linear', 'quadratic', 'cubic'];

/** The lecture has no kernel CRF. It is here as a control, on fewer folds. */
const CONTROL_FOLDS = 3;

interface Entry extends Learner {
  kernel: string;
  folds: number;
}

const ENTRIES = KERNELS.flatMap((kernel, index): Entry[] => {
  const isLinear = index === 0;
  const features = isLinear ? {} : { kernel: { kind: 'polynomial', degree: index + 1 } as const };
  const hinge = {
    kernel,
    folds: 10,
    grid: isLinear ? [0.01, 0.03, 0.1, 0.3, 1] : [0.3, 1, 3],
    options: (C: number) => ({ C, ...features }),
  };
  return [
    { name: 'SVM', isUnstructured: true, ...hinge },
    {
      name: 'CRF',
      kernel,
      folds: isLinear ? 10 : CONTROL_FOLDS,
      grid: isLinear ? [0.1, 0.3, 1, 3, 10] : [3, 10, 30],
      options: (C) => ({ learner: 'crf', C, ...features }),
    },
    { name: 'M3N', ...hinge },
  ];
});

export const kernels: Experiment = {
  title: 'SVM, CRF and M3N, by kernel',
  data: ['ocr'],
  async run(cache): Promise<void> {
    const words = ocrWords();
    const splits = range(10).map((fold) => ({
      name: `fold ${fold}`,
      training: words.filter((word) => word.fold === fold),
      test: words.filter((word) => word.fold !== fold),
    }));
    const validation = { name: 'within fold 0', ...holdOut(splits[0].training, 0, 3) };
    const results = await inTurn(ENTRIES, async (entry) => {
      const C = await choose(cache, entry, validation);
      const fits = await inTurn(splits.slice(0, entry.folds), (split) => fit(cache, entry, C, split));
      return { model: entry.name, kernel: entry.kernel, C, fits, errors: errorsOf(fits) };
    });

    printTable([
      ['model', 'kernel', 'C', 'letter error, %', `on the first ${CONTROL_FOLDS} folds`, 'capped'],
      ...results.map(({ model, kernel, C, fits, errors }) => [
        model,
        kernel,
        String(C),
        showSpread(errors),
        showSpread(errors.slice(0, CONTROL_FOLDS)),
        showCapped(fits),
      ]),
    ]);
    const errorOf = Object.fromEntries(
      results.map(({ model, kernel, errors }) => [`${kernel} ${model}`, mean(errors)]),
    );
    for (const rival of ['linear CRF', 'cubic SVM']) {
      const reduction = 1 - errorOf['cubic M3N'] / errorOf[rival];
      printParagraph(`The cubic M3N's error is ${showShare(reduction)} below the ${rival}'s.`);
    }

    await draw('kernels', {
      description: 'Letter error of SVM, CRF and M3N with linear, quadratic and cubic kernels',
      data: { values: results.map(({ model, kernel, errors }) => ({ model, kernel, error: mean(errors) })) },
      width: 460,
      height: 220,
      encoding: {
        x: { field: 'kernel', sort: null, title: null, axis: { labelAngle: 0, labelFontSize: 13 } },
        xOffset: { field: 'model', sort: null },
        y: { field: 'error', type: 'quantitative', title: 'letter error', axis: { format: '.0%' } },
      },
      layer: [
        { mark: 'bar', encoding: { color: { field: 'model', sort: null } } },
        { mark: { type: 'text', dy: -7 }, encoding: { text: { field: 'error', format: '.1%' } } },
      ],
    });
  },
};
