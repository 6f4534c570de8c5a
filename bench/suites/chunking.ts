import type { Report } from 'maxmargin';
import { repeated } from '../harness/measure';
import { printParagraph, printTable, showMegabytes, showRatio, showSeconds } from '../harness/report';
import type { Settings, Suite } from '../harness/suite';
import * as crfsuite from '../peers/crfsuite';
import { attributeSource, type Chunker, chunkerTable, crfsuiteChunker, ourChunker } from './jobs/chunkers';

type Ours = Chunker<Report>;
type Theirs = Chunker<crfsuite.Training>;

/** Test F1, in points: what CRFsuite's L-BFGS reaches, and what its averaged perceptron does. */
const HIGH_F1 = 93.7;
const LOW_F1 = 93.4;

/** The fewest with which L-BFGS reaches `HIGH_F1`. Searching from 1 would take a quarter of an hour. */
const LBFGS_ITERATIONS = 43;
const SEARCH_LENGTH = 30;

const ourPasses = (passes: number): Ours => ourChunker(['--max-passes', String(passes)]);

const lbfgs = (iterations: number): Theirs =>
  crfsuiteChunker('L-BFGS, c1 = c2 = 0.1', crfsuite.elasticNet(iterations));

const perceptron = (iterations: number): Theirs =>
  crfsuiteChunker('averaged perceptron', { algorithm: 'ap', parameters: { max_iterations: iterations } });

/** The training with the fewest passes, from `first` on, whose model reaches the F1. */
async function quickest<Trained extends Chunker>(
  f1: number,
  train: (passes: number) => Trained,
  first: number,
  { repeats }: Settings,
): Promise<Trained> {
  for (let passes = first; passes < first + SEARCH_LENGTH; passes++) {
    const chunker = train(passes);
    if (100 * chunker.f1 >= f1) return repeated(repeats, () => train(passes), [chunker]);
  }
  throw new Error(`No run of ${first} to ${first + SEARCH_LENGTH - 1} passes reached F1 ${f1}.`);
}

/** A row for a figure of which less is better. */
function cost(title: string, ours: number, theirs: number, show: (value: number) => string): string[] {
  return [title, show(ours), show(theirs), showRatio(theirs / ours)];
}

function trainingRows(goal: string, ours: Ours, theirs: Theirs): string[][] {
  return [
    cost(`${goal}: file to model`, ours.seconds, theirs.seconds, showSeconds),
    cost(
      `${goal}: the same, but CRFsuite's \`train\` alone`,
      ours.seconds,
      theirs.answer.trainSeconds,
      showSeconds,
    ),
    cost(`${goal}: peak memory`, ours.peakBytes, theirs.peakBytes, showMegabytes),
    cost(`${goal}: model file`, ours.modelBytes, theirs.modelBytes, showMegabytes),
  ];
}

export const chunking: Suite = {
  title: 'Chunking CoNLL-2000 beside CRFsuite',
  data: ['conll2000'],
  async run(settings: Settings): Promise<void> {
    const version = crfsuite.version();
    const ourLow = await quickest(LOW_F1, ourPasses, 1, settings);
    const ourHigh =
      100 * ourLow.f1 >= HIGH_F1
        ? ourLow
        : await quickest(HIGH_F1, ourPasses, ourLow.answer.passes, settings);
    const ourDefault = await repeated(settings.repeats, () => ourChunker([]));
    const attributes = attributeSource('train');
    const fromAttributes = (passes: number): Ours => ourChunker(['--max-passes', String(passes)], attributes);
    const ourStrings = await quickest(HIGH_F1, fromAttributes, 1, settings);
    const theirDefault = await repeated(settings.repeats, () =>
      crfsuiteChunker('default L-BFGS', crfsuite.DEFAULT_LBFGS),
    );
    const theirLow = await quickest(LOW_F1, perceptron, 1, settings);
    const theirHigh = await quickest(HIGH_F1, lbfgs, LBFGS_ITERATIONS, settings);

    printParagraph(
      `Beside ${version}, with the same templates and the same scorer. Each training is a whole process on one ` +
        `thread, the median of ${settings.repeats}. Passes and iterations are the fewest that reach the F1 on the ` +
        `test set, found by search (from ${LBFGS_ITERATIONS} up for L-BFGS), so only the default run's F1 is a ` +
        'held-out figure.',
    );
    printTable(
      chunkerTable([
        ...new Set([ourHigh, theirHigh, ourStrings, ourLow, theirLow, ourDefault, theirDefault]),
      ]),
    );
    printTable([
      ['Measure', 'maxmargin', 'CRFsuite', 'Ratio (above 1 favours maxmargin)'],
      ...trainingRows(`F1 ${HIGH_F1}`, ourHigh, theirHigh),
      ...trainingRows(`F1 ${LOW_F1}`, ourLow, theirLow),
      cost(
        `F1 ${HIGH_F1} from a file of attribute strings, against CRFsuite's \`train\` alone`,
        ourStrings.seconds,
        theirHigh.answer.trainSeconds,
        showSeconds,
      ),
      ...trainingRows('Default runs', ourDefault, theirDefault),
    ]);
  },
};
