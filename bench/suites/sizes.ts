import { gzipSync } from 'node:zlib';
import {
  dependencyTree,
  type Example,
  evaluate,
  type Model,
  multiclass,
  prune,
  type Structure,
  type TrainOptions,
  tagger,
  train,
} from 'maxmargin';
import { readConllu } from 'maxmargin/formats';
import { CHUNKING_TEMPLATES } from '../data/chunking-templates';
import { banking77, conll2000, readText, udPos } from '../data/sets';
import { printTable, showMegabytes, showPoints, tell } from '../harness/report';
import type { Suite } from '../harness/suite';

const BUDGETS = [1_000_000, 300_000, 100_000];

interface Job {
  name: string;
  structure: Structure;
  /** For training, and for testing. */
  parts: Example[][];
  figure: string;
  options?: TrainOptions;
}

function jobs(): Job[] {
  const chunking = {
    structure: tagger({ templates: CHUNKING_TEMPLATES }),
    parts: [conll2000('train'), conll2000('test')],
    figure: 'f1',
  };
  const trees = (['dev', 'test'] as const).map((part) => [
    ...readConllu(readText('ud-english-ewt', `en_ewt-ud-${part}.conllu.gz`), { structure: 'dependencyTree' }),
  ]);
  return [
    { name: 'CoNLL-2000 M3N, F1', ...chunking },
    { name: 'CoNLL-2000 CRF, F1', ...chunking, options: { learner: 'crf' } },
    {
      name: 'UD tagger, accuracy',
      structure: tagger(),
      parts: [udPos('dev'), udPos('test')],
      figure: 'accuracy',
    },
    {
      name: 'Banking77, accuracy',
      structure: multiclass(),
      parts: [banking77('train'), banking77('test')],
      figure: 'accuracy',
    },
    { name: 'UD parser, LAS', structure: dependencyTree(), parts: trees, figure: 'las' },
  ];
}

async function measure({
  name,
  structure,
  parts: [training, test],
  figure,
  options,
}: Job): Promise<string[]> {
  tell(`Training: ${name}`);
  const score = (model: Model): string => showPoints(Reflect.get(evaluate(model, test), figure));
  const show = (model: Model): string => `${score(model)} in ${showMegabytes(model.save().length)}`;
  const model = await train(structure, training, options);
  const whole = await train(structure, training, {
    ...options,
    tolerance: 0,
    maxPasses: model.report?.passes,
  });
  return [
    name,
    show(whole),
    show(model),
    showMegabytes(gzipSync(model.save()).length),
    ...BUDGETS.map((bytes) => score(prune(model, { bytes }))),
  ];
}

export const sizes: Suite = {
  title: 'Sizes of models, by default and within a budget',
  data: ['conll2000', 'ud-english-ewt', 'banking77'],
  async run(): Promise<void> {
    const budgets = BUDGETS.map((bytes) => `in ${bytes / 1000} KB`);
    const rows = [['model', 'every weight', 'by default', 'gzipped', ...budgets]];
    for (const job of jobs()) rows.push(await measure(job));
    printTable(rows);
  },
};
