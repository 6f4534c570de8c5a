// Training, and what is done with a model. Inputs grow in number or, where a name says so, in length.
import * as mm from 'maxmargin';
import { readVectors, writeJsonl } from 'maxmargin/formats';
import { type Case, file, type Job } from './case';
import { vectors } from './readers';
import { headsOf, links, network, rows, type Sentence, sentences, times, treeOf, wordOf } from './samples';

type Examples = mm.Example<unknown, unknown>[];

const from = (exampleOf: (sentence: Sentence) => Examples[0]) => (count: number, length?: number) =>
  sentences(count, length).map(exampleOf);
const tagged = from(({ words, tags }) => ({ input: words, output: tags }));
const marked = from(({ text, spans }) => ({ input: text, output: spans }));
const classed = from(({ text, intent }) => ({ input: text, output: intent }));
const sets = from(({ text, spans }) => ({
  input: text,
  output: [...new Set(spans.map(({ label }) => label))],
}));
const parsed = from(({ text, intent, spans }) => ({ input: text, output: { intent, slots: spans } }));
const headed = from((sentence) => ({ input: sentence.words, output: { heads: headsOf(sentence) } }));
const bracketed = from((sentence) => ({ input: sentence.words, output: treeOf(sentence) }));

/** Trains when it is first asked. */
function modelOf(structure: unknown, examples: () => Examples): () => Promise<mm.Model> {
  let model: Promise<mm.Model> | undefined;
  return () => (model ??= mm.train(structure as mm.Structure, examples(), { maxPasses: 3 }));
}
const tagger = modelOf(mm.tagger(), () => tagged(500));
const extractor = modelOf(mm.extractor(), () => marked(500));

/** The methods of the models below. */
type Ranking = mm.Model & { nBest(input: unknown, n: number): unknown };

const USES = {
  evaluate: (model, examples) => mm.evaluate(model, examples),
  explain: (model, examples) => examples.map(({ input }) => model.explain(input).length),
  nBest: (model, examples) => examples.map(({ input }) => model.nBest(input, 5)),
  uncertain: (model, examples) =>
    mm.uncertain(
      model,
      examples.map(({ input }) => input),
    ),
  calibrate: (model, examples) => mm.calibrate(model, examples),
} satisfies Record<string, (model: Ranking, examples: Examples) => unknown>;
type Use = keyof typeof USES;

type Subject = [
  name: string,
  model: () => Promise<mm.Model>,
  usualSize: number,
  unit: string,
  make: (size: number) => Examples,
  lacks?: Use[],
];

const SUBJECTS: Subject[] = [
  ['tagger', tagger, 200, 'sentences', tagged],
  ['tagger, one text', tagger, 3000, 'words', (size) => tagged(1, size)],
  ['extractor, one text', extractor, 3000, 'words', (size) => marked(1, size)],
  ['intentParser', modelOf(mm.intentParser(), () => parsed(200)), 100, 'texts', parsed],
  ['multiclass', modelOf(mm.multiclass(), () => classed(500)), 200, 'texts', classed],
  ['multilabel', modelOf(mm.multilabel(), () => sets(500)), 200, 'texts', sets],
  ['dependencyTree', modelOf(mm.dependencyTree(), () => headed(100)), 30, 'sentences', headed],
  ['grammar', modelOf(mm.grammar(), () => bracketed(100)), 30, 'sentences', bracketed],
  [
    'graph',
    modelOf(mm.graph(), () => [network(200)]),
    200,
    'nodes',
    (size) => [network(size)],
    ['nBest', 'calibrate'],
  ],
  [
    'matching',
    modelOf(mm.matching(), () => [links(200)]),
    500,
    'items',
    (size) => [links(size)],
    ['calibrate'],
  ],
];

const useCases = SUBJECTS.flatMap(([name, trained, usualSize, unit, make, lacks = []]) =>
  (Object.keys(USES) as Use[])
    .filter((use) => !lacks.includes(use))
    .map(
      (use): Case => [
        `${use}: ${name}`,
        usualSize,
        unit,
        async (size) => {
          const [model, examples] = [(await trained()) as Ranking, make(size)];
          return { call: () => USES[use](model, examples) };
        },
      ],
    ),
);

const dataFile = (examples: Examples): string => file('data.jsonl', writeJsonl(examples));
const report = (): string[] => ['--report', file('report.html')];

const withModel =
  (
    trained: () => Promise<mm.Model>,
    make: (size: number) => Examples,
    name: string,
    flags = (): string[] => [],
  ) =>
  async (size: number): Promise<Job> => {
    const bytes = (await trained()).save();
    return { command: () => [name, file('model.bin', bytes), dataFile(make(size)), ...flags()] };
  };

const training = (structure: unknown, examples: Examples, options = {}): Job => ({
  call: () => mm.train(structure as mm.Structure, examples, options),
});
const validating = (structure: unknown, examples: Examples): Job => ({
  call: () => mm.crossValidate(structure as mm.Structure, examples, { folds: 3 }),
  command: () => ['cv', dataFile(examples), '--folds=3', `--structure=${(structure as mm.Structure).kind}`],
});

async function pruning(size: number): Promise<Job> {
  const model = await modelOf(mm.tagger(), () => tagged(size))();
  const saved = model.save();
  const bytes = saved.length >> 2;
  return {
    call: () => mm.prune(model, { bytes }),
    command: () => ['prune', file('model.bin', saved), `--bytes=${bytes}`, '-o', file('out.bin')],
  };
}

const phrases = (size: number): mm.Lexicons => ({
  name: times(size, (id) => `${wordOf(id)} ${wordOf(id % 97)}`),
});
const fewLabels = (size: number): Examples => {
  const { input, output } = network(size);
  return [{ input, output: output.map((label, node) => (node % 9 === 0 ? label : null)) }];
};

export const modelCases: Case[] = [
  ...useCases,
  ['eval: tagger', 1000, 'sentences', withModel(tagger, tagged, 'eval')],
  ['predict --n-best: tagger', 1000, 'sentences', withModel(tagger, tagged, 'predict', () => ['--n-best=5'])],
  ['eval --report: tagger', 1000, 'sentences', withModel(tagger, tagged, 'eval', report)],
  [
    'eval --report: extractor, one text',
    3000,
    'words',
    withModel(extractor, (size) => marked(1, size), 'eval', report),
  ],
  ['crossValidate: tagger', 50, 'sentences', (size) => validating(mm.tagger(), tagged(size))],
  ['crossValidate: extractor', 50, 'texts', (size) => validating(mm.extractor(), marked(size))],
  ['crossValidate: multiclass', 1000, 'rows', (size) => validating(mm.multiclass(), rows(size))],
  ['prune: tagger', 300, 'sentences', pruning],
  ['train: intentParser', 30, 'texts', (size) => training(mm.intentParser(), parsed(size))],
  ['train: graph, 2 hops', 100, 'nodes', (size) => training(mm.graph({ hops: 2 }), [network(size)])],
  [
    'train: graph, few labels',
    400,
    'nodes',
    (size) => training(mm.graph(), fewLabels(size), { partial: true }),
  ],
  ['train: clusters of rows', 1000, 'rows', (size) => training(mm.multiclass(), rows(size), { clusters: 3 })],
  [
    'train: clusters of words',
    20,
    'sentences',
    (size) => training(mm.tagger(), tagged(size), { clusters: 4 }),
  ],
  [
    'train: lexicons',
    10_000,
    'phrases',
    (size) => training(mm.tagger({ lexicons: phrases(size) }), tagged(50)),
  ],
  [
    'train: vectors',
    3000,
    'words',
    (size) => training(mm.tagger({ vectors: readVectors(vectors(size)) }), tagged(50)),
  ],
];
