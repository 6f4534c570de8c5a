// The token marginals of a calibrated M3N beside those of a CRF, all with default options.
import { type Chain, calibrate, chain, type Structure, type Tagger, tagger, train } from 'maxmargin';
import { type Sequence, udPos } from '../data/sets';
import { printTable } from '../harness/report';
import type { Experiment } from './experiment';
import { ocrWords } from './ocr-fits';
import { draw } from './plot';
import { measureReliability, type Reliability } from './reliability';
import { holdOut, inTurn, type Split } from './sampling';
import { showShare } from './statistics';

/** The accuracy of a smaller bin is too noisy to plot. */
const FEWEST_PLOTTED_TOKENS = 50;

type Row = Reliability & { model: string };

async function compare<Item, T extends Chain | Tagger>(
  structure: Structure<T>,
  { training: all, test }: Split<Sequence<Item> & { input: T['input'] }>,
): Promise<Row[]> {
  const { training, test: heldOut } = holdOut(all, 0, 5);
  const m3n = await train(structure, training);
  const crf = await train(structure, training, { learner: 'crf' });
  const models = {
    'M3N, calibrated': calibrate(m3n, heldOut),
    CRF: crf,
    'CRF, calibrated': calibrate(crf, heldOut),
  };
  return Object.entries(models).map(([name, model]) => ({
    model: name,
    ...measureReliability(test, (input) => model.marginals(input as never)),
  }));
}

const TASKS: Record<string, () => Promise<Row[]>> = {
  OCR(): Promise<Row[]> {
    const words = ocrWords();
    return compare(chain(), {
      training: words.filter(({ fold }) => fold === 0),
      test: words.filter(({ fold }) => fold !== 0),
    });
  },
  'UD English': () => compare(tagger(), { training: udPos('dev'), test: udPos('test') }),
};

export const calibration: Experiment = {
  title: 'Calibration',
  data: ['ocr', 'ud-english-ewt'],
  async run(cache): Promise<void> {
    const byTask = await inTurn(Object.entries(TASKS), async ([data, work]) =>
      (await cache(data, work)).map((row) => ({ data, ...row })),
    );
    const rows = byTask.flat();

    printTable([
      ['data', 'model', 'token error', 'calibration error', 'log loss'],
      ...rows.map(({ data, model, error, calibrationError, logLoss }) => [
        data,
        model,
        showShare(error),
        showShare(calibrationError),
        logLoss.toFixed(3),
      ]),
    ]);
    const values = rows.flatMap(({ data, model, bins }) =>
      bins
        .filter(({ tokens }) => tokens >= FEWEST_PLOTTED_TOKENS)
        .map(({ confidence, accuracy }) => ({ data, model, confidence, excess: accuracy - confidence })),
    );
    await draw('calibration', {
      description: 'Accuracy minus confidence, against confidence',
      data: { values },
      facet: { column: { field: 'data' } },
      spec: {
        width: 290,
        height: 200,
        layer: [
          { mark: { type: 'rule', color: '#888' }, encoding: { y: { datum: 0, type: 'quantitative' } } },
          {
            mark: { type: 'line', point: true },
            encoding: {
              x: { field: 'confidence', type: 'quantitative', axis: { format: '.0%' } },
              y: {
                field: 'excess',
                type: 'quantitative',
                title: 'accuracy − confidence',
                axis: { format: '.0%' },
              },
              color: { field: 'model', sort: null },
            },
          },
        ],
      },
    });
  },
};
