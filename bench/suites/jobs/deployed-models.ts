// The models whose loading and first use are timed. They use only what every release has.
import { type Example, type Model, spans } from 'maxmargin';
import { readConllu } from 'maxmargin/formats';
import { CHUNKING_TEMPLATES } from '../../data/chunking-templates';
import { cora } from '../../data/graphs';
import { documents } from '../../data/large';
import { conll2000, readText } from '../../data/sets';
import type { Release } from '../../harness/releases';

export interface Deployed {
  name: string;
  /** Whether `maxmargin/predict` opens it. */
  isPortable: boolean;
  /** None of them was trained on. The first is the one that a cold start answers. */
  inputs(): unknown[];
  train(library: Release['library']): Promise<Pick<Model, 'save'>>;
}

const inputsOf = (examples: readonly Pick<Example, 'input'>[]): unknown[] =>
  examples.map(({ input }) => input);

const chunker = (name: string, learner: 'm3n' | 'crf'): Deployed => ({
  name,
  isPortable: true,
  inputs: () => inputsOf(conll2000('test')),
  train: ({ tagger, train }) =>
    train(tagger({ templates: CHUNKING_TEMPLATES }), conll2000('train'), { learner }),
});

/** Sentences of CoNLL-2000 as strings, with their chunks as spans. */
export function chunkedTexts(part: 'train' | 'test'): Example<string, ReturnType<typeof spans>>[] {
  return conll2000(part).map(({ input, output }) => {
    let start = 0;
    const tokens = input.map(([text]) => {
      const token = { text, start, end: start + text.length };
      start = token.end + 1;
      return token;
    });
    const chunks = spans(tokens, output).map(({ start, end, label }) => ({ start, end, label }));
    return { input: tokens.map(({ text }) => text).join(' '), output: chunks };
  });
}

/** The extractors of all tools learn from so many sentences. */
export const EXTRACTOR_SENTENCES = 2000;

export const M3N_CHUNKER = chunker('M3N chunker', 'm3n');
export const CRF_CHUNKER = chunker('CRF chunker', 'crf');
export const EXTRACTOR: Deployed = {
  name: 'extractor',
  isPortable: true,
  inputs: () => inputsOf(chunkedTexts('test')),
  train: ({ extractor, train }) => train(extractor(), chunkedTexts('train').slice(0, EXTRACTOR_SENTENCES)),
};

const DOCUMENTS = 20_000;
const FEW = 100;

function classifier(labels: number): Deployed {
  const all = (): Example<string[], string>[] =>
    Array.from(documents(DOCUMENTS + FEW, labels, 1), ({ input, output }) => ({ input, output: output[0] }));
  return {
    name: `classifier of ${labels.toLocaleString('en-US')} labels`,
    isPortable: true,
    inputs: () => inputsOf(all().slice(DOCUMENTS)),
    train: ({ multiclass, train }) =>
      train(
        multiclass({ labels: Array.from({ length: labels }, (_, id) => `y${id}`) }),
        all().slice(0, DOCUMENTS),
        { maxPasses: 1 },
      ),
  };
}

const trees = (part: 'dev' | 'test'): Example<string[][], never>[] =>
  [
    ...readConllu(readText('ud-english-ewt', `en_ewt-ud-${part}.conllu.gz`), { structure: 'dependencyTree' }),
  ] as never;

export const OTHER_KINDS: Deployed[] = [
  classifier(100),
  classifier(10_000),
  {
    name: 'graph',
    isPortable: false,
    inputs: () => [{ nodes: cora().nodes.slice(0, 2).toReversed(), edges: [[0, 1]] }],
    train({ graph, train }): Promise<Pick<Model, 'save'>> {
      const { nodes, edges, labels } = cora();
      return train(graph(), [{ input: { nodes, edges }, output: labels }], { maxPasses: 3 });
    },
  },
  {
    name: 'dependency parser',
    isPortable: false,
    inputs: () => inputsOf(trees('test').slice(0, FEW)),
    train: ({ dependencyTree, train }) =>
      train(dependencyTree(), trees('dev').slice(0, 1000), { maxPasses: 1 }),
  },
];
