import { type DependencyTreeOptions, dependencyTree, evaluate, train } from 'maxmargin';
import { readConllu } from 'maxmargin/formats';
import { readText } from '../../data/sets';
import { repeated, timed } from '../../harness/measure';
import {
  printParagraph,
  printTable,
  showCount,
  showMegabytes,
  showPercent,
  showPoints,
  showSeconds,
  tell,
} from '../../harness/report';
import type { Settings, Suite } from '../../harness/suite';

interface Setting {
  name: string;
  structure?: DependencyTreeOptions;
  inputColumns?: string[];
}

const FIRST_ORDER: Setting = { name: 'first order' };

const SETTINGS: Setting[] = [
  FIRST_ORDER,
  { name: 'first order, projective', structure: { projective: true } },
  { name: 'first order, UPOS only', inputColumns: ['form', 'upos'] },
  { name: 'first order, words only', inputColumns: ['form'] },
  { name: 'second order', structure: { order: 2 } },
];

async function measure({ name, structure, inputColumns }: Setting, repeats: number): Promise<string[]> {
  tell(`Training: ${name}`);
  const [learning, testing] = (['dev', 'test'] as const).map((part) => [
    ...readConllu(readText('ud-english-ewt', `en_ewt-ud-${part}.conllu.gz`), {
      structure: 'dependencyTree',
      inputColumns,
    }),
  ]);
  const [model, seconds] = await timed(() => train(dependencyTree(structure), learning));
  const { uas, las, tokens } = evaluate(model, testing);
  const run = await repeated(repeats, async () => ({
    seconds: (await timed(() => testing.map(({ input }) => model.predict(input))))[1],
  }));
  const { passes = 0, replaced = 0, integral } = model.report ?? {};
  return [
    name,
    ...[uas, las].map(showPoints),
    showSeconds(seconds),
    ...[passes, tokens / run.seconds, replaced].map(showCount),
    integral === undefined ? '' : showPercent(integral),
    showMegabytes(model.save().length),
  ];
}

const suiteOf = (title: string, settings: readonly Setting[]): Suite => ({
  title,
  data: ['ud-english-ewt'],
  async run({ repeats }: Settings): Promise<void> {
    const rows = [
      ['Model', 'UAS', 'LAS', 'Training', 'Passes', 'Words a second', 'Replaced', 'Integral', 'File'],
    ];
    for (const setting of settings) rows.push(await measure(setting, repeats));
    printParagraph(
      'UD English EWT, trained once on dev and tested on test, with default options and gold UPOS and XPOS unless ' +
        'the row says otherwise. Punctuation and the subtypes of relations count.',
    );
    printTable(rows);
  },
});

export const dependencies = suiteOf('Dependency trees', SETTINGS);
export const parsing = suiteOf('Dependency trees at first order', [FIRST_ORDER]);
