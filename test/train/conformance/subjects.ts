// Small learning problems, each with its own account of what the structure's outputs, features and loss are.

import {
  chain,
  type Example,
  multiclass,
  type Structure,
  type TrainOptions,
  tagger,
  type Weight,
} from '../../../src/index';
import { allSequences, draws, times } from '../../structures/support';

/** One use of a weight. */
export interface Term {
  attribute: string;
  labels: string[];
  value: number;
  /** Its weight is held at 0 or more. */
  isNonNegative?: boolean;
}

export interface Subject<Input = unknown, Output = unknown> {
  structure: Structure;
  examples: Example<Input, Output>[];
  costs?: TrainOptions['costs'];
  outputs(input: Input): Output[];
  terms(input: Input, output: Output): Term[];
  /** `price` gives what a mistake of some cost adds. By default that is 1. */
  loss(truth: Output, guess: Output, price?: (cost: number) => number): number;
  /** A pair whose score is this weight plus only simpler ones, so that `model.score` reveals it. */
  probe?(term: Term): { input: Input; output: Output };
  /** Without `probe`: the term that a record of `model.weights()` is for. */
  termOf?(weight: Weight): Omit<Term, 'value'>;
  certificate?: 'exact' | 'relaxed';
}

/** Named values, and under `v` a dense vector. */
export type Node = Record<string, number | number[]>;

interface Shape {
  labels: string[];
  costs?: TrainOptions['costs'];
  bias?: boolean;
}

export const labelsOf = (count: number) => times(count, (i) => `y${i}`);

export const valuesOf = (node: Node): [string, number][] =>
  Object.entries(node).flatMap(([name, value]) =>
    Array.isArray(value) ? value.map((item, i) => [`${name}#${i}`, item]) : [[name, value]],
  );

export const mapValues = (node: Node, change: (value: number, attribute: string) => number): Node =>
  Object.fromEntries(
    Object.entries(node).map(([name, value]) => [
      name,
      Array.isArray(value) ? value.map((item, i) => change(item, `${name}#${i}`)) : change(value, name),
    ]),
  );

function hamming(costs: Shape['costs'], truth: string[], guess: string[], price = (_: number) => 1): number {
  return truth.reduce((sum, label, i) => {
    const row = costs?.[label];
    return sum + (label === guess[i] ? 0 : price((typeof row === 'object' ? row[guess[i]] : row) ?? 1));
  }, 0);
}

export function chainSubject(
  { labels, costs, bias = true }: Shape,
  examples: Example<Node[], string[]>[],
): Subject<Node[], string[]> {
  const blank = mapValues(examples[0].input[0], () => 0);
  return {
    structure: chain({ labels, bias }),
    examples,
    costs,
    outputs: (input) => allSequences(labels, input.length),
    terms: (input, output) =>
      input.flatMap((node, i) => [
        ...valuesOf(node).map(([attribute, value]) => ({ attribute, labels: [output[i]], value })),
        ...(bias ? [{ attribute: 'bias', labels: [output[i]], value: 1 }] : []),
        ...(i > 0 ? [{ attribute: 'step', labels: output.slice(i - 1, i + 1), value: 1 }] : []),
      ]),
    loss: (truth, guess, price) => hamming(costs, truth, guess, price),
    probe({ attribute, labels: output }) {
      if (attribute === 'bias' || attribute === 'step') return { input: output.map(() => blank), output };
      const named = attribute.includes('#') ? blank : { ...blank, [attribute]: 0 };
      return { input: [mapValues(named, (_, name) => Number(name === attribute))], output };
    },
  };
}

export function multiclassSubject(shape: Shape, examples: Example<Node, string>[]): Subject<Node, string> {
  const single = chainSubject(shape, [{ input: [examples[0].input], output: [] }]);
  return {
    structure: multiclass({ labels: shape.labels, bias: shape.bias }),
    examples,
    costs: shape.costs,
    outputs: () => shape.labels,
    terms: (input, output) => single.terms([input], [output]),
    loss: (truth, guess, price) => single.loss([truth], [guess], price),
    probe: (term) => ({ input: single.probe(term).input[0], output: term.labels[0] }),
  };
}

/** A word is an attribute of its label, and of the step into it. */
export function taggerSubject(
  { labels, costs }: Shape,
  examples: Example<string[], string[]>[],
): Subject<string[], string[]> {
  const UNSEEN = '?';
  return {
    structure: tagger({ labels, templates: 'U:%x[0,0]\nB\nB1:%x[0,0]' }),
    examples,
    costs,
    outputs: (input) => allSequences(labels, input.length),
    terms: (input, output) =>
      input.flatMap((word, i) => {
        const step = output.slice(i - 1, i + 1);
        const known = Number(word !== UNSEEN);
        const node = { attribute: word, labels: [output[i]], value: known };
        if (i === 0) return [node];
        return [
          node,
          { attribute: UNSEEN, labels: step, value: 1 },
          { attribute: word, labels: step, value: known },
        ];
      }),
    loss: (truth, guess, price) => hamming(costs, truth, guess, price),
    probe: ({ attribute, labels: output }) => ({ input: [UNSEEN, attribute].slice(-output.length), output }),
  };
}

export interface Recipe {
  seed: number;
  labels: string[];
  /** The length of each example. */
  lengths: number[];
  attributes?: string[];
}

const COSTS = { y0: 2, y1: { y0: 0.25, y2: 1.5 } };
const WEIGHTS = [1, 2.5, 1, 0.3, 0, 1];

/** Sparse and dense values that tell something of the label, but not all. */
export function randomChains({ seed, labels, lengths, attributes = ['a', 'b', 'c'] }: Recipe) {
  const { uniform, below } = draws(seed);
  const around = (centre: number) => Math.round(16 * (centre + 2 * uniform() - 1)) / 16;
  return lengths.map((length, index) => {
    const ids = times(length, () => below(labels.length));
    const input = ids.map((id): Node => {
      const named = attributes.filter((_, k) => uniform() < (k === id % attributes.length ? 0.9 : 0.25));
      return {
        ...Object.fromEntries(named.map((name) => [name, around(1)])),
        v: [around(id % 2), around(0)],
      };
    });
    return { input, output: ids.map((id) => labels[id]), weight: WEIGHTS[index % WEIGHTS.length] };
  });
}

export const asPoints = (examples: Example<Node[], string[]>[]) =>
  examples.map((example) => ({ ...example, input: example.input[0], output: example.output[0] }));

export function randomSentences({ seed, labels, lengths, attributes = ['a', 'b', 'c'] }: Recipe) {
  const { uniform, below, pick } = draws(seed);
  return lengths.map((length, index) => {
    const ids = times(length, () => below(labels.length));
    const input = ids.map((id) => (uniform() < 0.7 ? attributes[id % attributes.length] : pick(attributes)));
    return { input, output: ids.map((id) => labels[id]), weight: WEIGHTS[index % WEIGHTS.length] };
  });
}

type Maker = (recipe: Omit<Recipe, 'lengths'>) => Subject;

/** A random problem for each structure that has every ability. The others call `conforms` in their own tests. */
export const structures: Record<string, Maker> = {
  multiclass: (recipe) =>
    multiclassSubject(
      { labels: recipe.labels, costs: COSTS },
      asPoints(randomChains({ ...recipe, lengths: times(14, () => 1) })),
    ),
  chain: (recipe) =>
    chainSubject(
      { labels: recipe.labels, costs: { y0: 2, y1: { y0: 0.5 } } },
      randomChains({ ...recipe, lengths: [3, 2, 1, 3, 2, 3, 2] }),
    ),
  tagger: (recipe) =>
    taggerSubject({ labels: recipe.labels }, randomSentences({ ...recipe, lengths: [3, 2, 1, 3, 2, 3, 2] })),
};

const three = labelsOf(3);
const [first, second] = randomChains({ seed: 4, labels: three, lengths: [3, 2] });

/** Rows of more than 32 states start as short lists, and grow. */
const wide = {
  '40 labels': multiclassSubject(
    { labels: labelsOf(40) },
    randomSentences({
      seed: 2,
      labels: labelsOf(40),
      lengths: times(14, () => 1),
      attributes: ['a', 'b'],
    }).map(({ input, output, weight }) => ({ input: { [input[0]]: 1 }, output: output[0], weight })),
  ),
  '36 transitions': taggerSubject(
    { labels: labelsOf(6) },
    randomSentences({ seed: 3, labels: labelsOf(6), lengths: times(7, () => 2), attributes: ['a', 'b'] }),
  ),
};

const degenerate = {
  'one label': chainSubject({ labels: ['y0'] }, randomChains({ seed: 5, labels: ['y0'], lengths: [3, 1] })),
  'one example': chainSubject({ labels: three }, [first]),
  'duplicate, contradictory and empty examples': chainSubject({ labels: three }, [
    first,
    first,
    second,
    { ...second, output: second.output.map((label) => (label === 'y0' ? 'y1' : 'y0')) },
    { input: [], output: [] },
  ]),
  'no features': multiclassSubject(
    { labels: three, bias: false },
    ['y0', 'y1', 'y1'].map((output) => ({ input: {}, output })),
  ),
  'mistakes that cost nothing': chainSubject({ labels: three, costs: { y0: 0, y1: { y2: 0 } } }, [
    first,
    second,
  ]),
};

export const subjects: Record<string, Subject> = {
  ...Object.fromEntries(
    Object.entries(structures).map(([name, make]) => [name, make({ seed: 1, labels: three })]),
  ),
  ...wide,
  ...degenerate,
};
