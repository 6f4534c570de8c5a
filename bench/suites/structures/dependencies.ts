import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Dependencies,
  type DependencyTreeOptions,
  dependencyTree,
  type Example,
  evaluate,
  load,
  type Report,
  type Token,
  train,
} from 'maxmargin';
import { readConllu } from 'maxmargin/formats';
import { dataPath, readText } from '../../data/sets';
import { measure, repeated, timed } from '../../harness/measure';
import { scratchPath } from '../../harness/paths';
import { baselineRelease, currentRelease } from '../../harness/releases';
import {
  printParagraph,
  printTable,
  showCount,
  showMegabytes,
  showPercent,
  showPoints,
  showRatio,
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

const treesOf = (part: 'dev' | 'test', inputColumns?: string[]): Example<Token[], Dependencies>[] => [
  ...readConllu(readText('ud-english-ewt', `en_ewt-ud-${part}.conllu.gz`), {
    structure: 'dependencyTree',
    inputColumns,
  }),
];

async function rowOf({ name, structure, inputColumns }: Setting, repeats: number): Promise<string[]> {
  tell(`Training: ${name}`);
  const [learning, testing] = [treesOf('dev', inputColumns), treesOf('test', inputColumns)];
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
    for (const setting of settings) rows.push(await rowOf(setting, repeats));
    printParagraph(
      'UD English EWT, trained once on dev and tested on test, with default options and gold UPOS and XPOS unless ' +
        'the row says otherwise. Punctuation and the subtypes of relations count.',
    );
    printTable(rows);
  },
});

export const dependencies = suiteOf('Dependency trees', SETTINGS);
export const secondOrder: Suite = {
  title: 'Training a second-order parser',
  data: ['ud-english-ewt'],
  async run({ repeats }: Settings): Promise<void> {
    const rows = [['Release', 'Training', 'Times as long', 'Objective', 'Gap', 'UAS', 'LAS']];
    const path = scratchPath('second-order.bin');
    const data = dataPath('ud-english-ewt', 'en_ewt-ud-dev.conllu.gz');
    const flags = ['--structure', 'dependencyTree', '--order', '2', '-o', path, '--json'];
    let ours: number | undefined;
    for (const release of [await currentRelease(), await baselineRelease()]) {
      if (release === undefined) continue;
      const command = [process.execPath, join(release.root, 'dist/cli.js'), 'train', data, ...flags];
      const { answer, seconds } = await repeated(repeats, () => measure<Report>(command));
      const { uas, las } = evaluate(load(readFileSync(path), 'dependencyTree'), treesOf('test'));
      ours ??= seconds;
      rows.push([
        release.version,
        showSeconds(seconds),
        showRatio(seconds / ours),
        (answer.primal as number).toFixed(1),
        showPercent(answer.gap as number),
        ...[uas, las].map(showPoints),
      ]);
    }
    printParagraph(
      'Whole processes on one thread, from the gzipped dev part of UD English EWT to a saved model.',
    );
    printTable(rows);
  },
};

export const parsing = suiteOf('Dependency trees at first order', [FIRST_ORDER]);
