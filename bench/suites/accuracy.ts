import { tagger, train } from 'maxmargin';
import { countTokens, ingredients, type Sequence, udPos, usAddresses } from '../data/sets';
import { timed } from '../harness/measure';
import { scratchPath } from '../harness/paths';
import {
  printParagraph,
  printTable,
  showCount,
  showPercent,
  showPoints,
  showSeconds,
  tell,
} from '../harness/report';
import { type Predictions, tokenAccuracy } from '../harness/score';
import type { Suite } from '../harness/suite';
import * as crfsuite from '../peers/crfsuite';

type Sentence = Sequence<string | string[]>;

/** Without a limit, CRFsuite's elastic net runs for more than ten minutes on the ingredients. */
const ELASTIC_NET_ITERATIONS = 300;

interface Split {
  training: Sentence[];
  test: Sentence[];
}

/** Example `i` is held out in fold `i mod count`. */
function folds(examples: Sentence[], count: number): Split[] {
  return Array.from({ length: count }, (_, fold) => ({
    training: examples.filter((_, index) => index % count !== fold),
    test: examples.filter((_, index) => index % count === fold),
  }));
}

/** The test predictions of our default tagger, and then of each CRFsuite method on that tagger's attributes. */
async function predictWithAll({ training, test }: Split): Promise<Predictions[]> {
  const [model, seconds] = await timed(() => train(tagger(), training));
  tell(`  maxmargin: ${model.report?.passes} passes in ${showSeconds(seconds)}`);
  if (/^B.*%/m.test(String(model.options.templates))) {
    throw new Error('CRFsuite cannot be given the same features: it has no input-dependent transitions.');
  }
  // CRFsuite has one set of weights, so it gets the attributes without their caseless variants.
  const plain = await train(tagger({ templates: model.options.templates }), training, {
    learner: 'perceptron',
    maxPasses: 1,
  });
  const withAttributes = ({ input, output }: Sentence): crfsuite.AttributeExample => {
    const positions = input.map(() => new Map<string, number>());
    for (const { position, attribute, value } of plain.attributes(input)) {
      positions[position].set(attribute, (positions[position].get(attribute) ?? 0) + value);
    }
    return { input: positions, output };
  };
  const trainingFile = crfsuite.writeAttributes('accuracy-train', training.map(withAttributes));
  const testFile = crfsuite.writeAttributes('accuracy-test', test.map(withAttributes));
  const path = scratchPath('accuracy.crfsuite');
  const theirs = [crfsuite.DEFAULT_LBFGS, crfsuite.elasticNet(ELASTIC_NET_ITERATIONS)].map((method) => {
    const { iterations, trainSeconds } = crfsuite.train(trainingFile, method, path).answer;
    tell(`  CRFsuite: ${iterations} iterations in ${showSeconds(trainSeconds)}`);
    return crfsuite.tag(path, testFile);
  });
  return [test.map(({ input }) => model.predict(input)), ...theirs];
}

async function compare(title: string, splits: readonly Split[]): Promise<string[]> {
  const bySplit: Predictions[][] = [];
  for (const [index, split] of splits.entries()) {
    tell(`${title}: ${index + 1} of ${splits.length}`);
    bySplit.push(await predictWithAll(split));
  }
  const truth = splits.flatMap(({ test }) => test);
  const accuracies = bySplit[0].map((_, tool) =>
    tokenAccuracy(
      truth,
      bySplit.flatMap((predictions) => predictions[tool]),
    ),
  );
  const [ours, ...theirs] = accuracies;
  const lead = ours - Math.max(...theirs);
  return [
    title,
    showCount(countTokens(truth)),
    ...accuracies.map(showPercent),
    `${lead > 0 ? '+' : ''}${showPoints(lead)}`,
  ];
}

export const accuracy: Suite = {
  title: 'The default tagger beside CRFsuite',
  data: ['us-addresses', 'ingredients', 'ud-english-ewt'],
  async run(): Promise<void> {
    const version = crfsuite.version();
    const rows = [
      await compare('US addresses, ten folds of the training file', folds(usAddresses('train'), 10)),
      await compare('Ingredients, all columns', [
        { training: ingredients('train'), test: ingredients('test') },
      ]),
      await compare('UD English parts of speech, trained on dev', [
        { training: udPos('dev'), test: udPos('test') },
      ]),
    ];
    printParagraph(
      `Token accuracy of \`tagger()\` with default options, beside ${version}, which is given the same ` +
        `attributes and runs L-BFGS until it converges or, with c1, for at most ${ELASTIC_NET_ITERATIONS} iterations.`,
    );
    printTable([
      ['Data', 'Test tokens', 'maxmargin', 'CRFsuite', 'CRFsuite, c1 = c2 = 0.1', 'Points above the better'],
      ...rows,
    ]);
  },
};
