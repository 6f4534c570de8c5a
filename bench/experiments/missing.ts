// Training on sequences from which most labels were removed, against two ways of doing without.
import { type Chain, chain, type Example, evaluate, type Features, tagger, train } from 'maxmargin';
import { CHUNKING_TEMPLATES } from '../data/chunking-templates';
import { conll2000, type Sequence } from '../data/sets';
import { printTable } from '../harness/report';
import type { Experiment } from './experiment';
import { ocrWords } from './ocr-fits';
import { draw } from './plot';
import { inTurn, randomNumbers } from './sampling';

const REMOVED = [0.5, 0.7, 0.9];

interface Blurred {
  input: Features[];
  output: (string | null)[];
}

interface DataSet {
  name: string;
  load(): Promise<{ training: Sequence<Features>[]; test: Sequence<Features>[] }>;
  figure: 'accuracy' | 'f1';
  learners: readonly string[];
}

/** Attributes are worked out on whole sentences, so that a run cut out of one keeps its context. */
async function chunkingAttributes(): ReturnType<DataSet['load']> {
  const sentences = conll2000('train');
  const { attributes } = await train(tagger({ templates: CHUNKING_TEMPLATES }), sentences.slice(0, 1));
  const expand = ({ input, output }: Sequence<string[]>): Sequence<Features> => {
    const names = input.map((): string[] => []);
    for (const { position, attribute } of attributes(input)) names[position].push(attribute);
    return { input: names, output };
  };
  return { training: sentences.map(expand), test: conll2000('test').map(expand) };
}

const DATA_SETS: DataSet[] = [
  {
    name: 'OCR, letter accuracy',
    figure: 'accuracy',
    learners: ['m3n', 'crf'],
    async load(): ReturnType<DataSet['load']> {
      const words = ocrWords();
      return { training: words.filter(({ fold }) => fold === 0), test: words.filter(({ fold }) => fold > 2) };
    },
  },
  // Here a CRF takes minutes for each fit.
  { name: 'CoNLL-2000, chunk F1', figure: 'f1', learners: ['m3n'], load: chunkingAttributes },
];

const blur = (sequences: readonly Sequence<Features>[], removed: number): Blurred[] =>
  sequences.map(({ input, output }, index) => {
    const draws = randomNumbers(output.length, `${removed} ${index}`);
    return { input, output: output.map((label, at) => (draws[at] < removed ? null : label)) };
  });

function* labelledRuns(sequences: readonly Blurred[]): Generator<Example<Features[], string[]>> {
  for (const { input, output } of sequences) {
    for (let start = 0, end = 0; start < output.length; start = end + 1) {
      end = [...output, null].indexOf(null, start);
      if (end > start) yield { input: input.slice(start, end), output: output.slice(start, end) as string[] };
    }
  }
}

const calledO = ({ input, output }: Blurred): Sequence<Features> => ({
  input,
  output: output.map((label) => label ?? 'O'),
});

const METHODS: Record<string, (data: Blurred[]) => ReturnType<typeof train<Chain>>> = {
  'partial, m3n': (data) => train(chain(), data, { partial: true }),
  'partial, crf': (data) => train(chain(), data, { partial: true, learner: 'crf' }),
  'labelled runs, m3n': (data) => train(chain(), labelledRuns(data)),
  'labelled runs, crf': (data) => train(chain(), labelledRuns(data), { learner: 'crf' }),
  // So much noise would take hundreds of passes to fit.
  'unknown as O, m3n': (data) => train(chain(), data.map(calledO), { maxPasses: 10 }),
};

export const missing: Experiment = {
  title: 'Labels removed at random',
  data: ['ocr', 'conll2000'],
  async run(cache): Promise<void> {
    const values: { data: string; method: string; removed: number; score: number }[] = [];
    for (const { name, load, figure, learners } of DATA_SETS) {
      const { training, test } = await load();
      const methods = Object.entries(METHODS).filter(([method]) => learners.includes(method.split(', ')[1]));
      const rows = await inTurn(methods, async ([method, fit]) => {
        const cells = await inTurn(REMOVED, async (removed) => {
          const score = await cache(
            [name, method, removed],
            async () => evaluate(await fit(blur(training, removed)), test)[figure],
          );
          values.push({ data: name, method, removed, score });
          return (100 * score).toFixed(1);
        });
        return [method, ...cells];
      });
      printTable([[name, ...REMOVED.map((share) => `${100 * share}% removed`)], ...rows]);
    }
    await draw('missing', {
      description: 'Test score against the share of training labels removed',
      data: { values },
      facet: { column: { field: 'data', sort: null } },
      spec: {
        width: 260,
        height: 300,
        mark: { type: 'line', point: true },
        encoding: {
          x: {
            field: 'removed',
            type: 'ordinal',
            title: 'labels removed',
            axis: { labelAngle: 0, format: '.0%' },
          },
          y: { field: 'score', type: 'quantitative', title: null, axis: { format: '.0%' } },
          color: { field: 'method', sort: null },
        },
      },
    });
  },
};
