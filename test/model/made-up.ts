// Small seeded models of each kind, for the tests of weights.

import { chain, multiclass, tagger, train } from '../../src';
import { load } from '../../src/analysis/load';
import { TrainedModel } from '../../src/analysis/model';
import { writeModelFile } from '../../src/model/file/container';

/** Uniform whole numbers below a bound. */
export function seeded(seed: number) {
  let state = seed;
  return (bound: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

const WORDS = ['__proto__', '🍎', 'a\nb', '', '\ud800', 'B', 'tea'];

function sequences<Item>(labelCount: number, item: (below: (bound: number) => number) => Item) {
  const below = seeded(labelCount);
  return Array.from({ length: 40 }, () => {
    const input = Array.from({ length: 1 + below(5) }, () => item(below));
    return { input, output: input.map(() => `L${below(labelCount)}`) };
  });
}

const features = (below: (bound: number) => number) => ({
  w: [WORDS[below(7)], WORDS[below(7)]],
  size: below(9) / 4 - 1,
  u: [below(3), below(2)],
  v: [below(5) - 2],
});

const word = (below: (bound: number) => number) => WORDS[below(7)];

export const CASES = {
  chain: [chain(), sequences(3, features)],
  'chain of 41 labels without bias': [chain({ bias: false }), sequences(41, features)],
  tagger: [tagger({ templates: 'U0:%x[0,0]\nU1:%x[-1,0]\nB' }), sequences(5, word)],
  'tagger with input on transitions': [tagger({ templates: 'U:%x[0,0]\nB\nB1:%x[0,0]' }), sequences(7, word)],
  'tagger without transitions': [tagger({ templates: 'U:%x[0,0]' }), sequences(2, word)],
  multiclass: [
    multiclass(),
    sequences(4, features).map(({ input, output }) => ({ input: input[0], output: output[0] })),
  ],
} as const;

export async function madeUp(name: string, options = {}) {
  const [structure, examples] = CASES[name];
  return {
    model: await train(structure, examples, { C: 1, maxPasses: 20, scale: false, ...options }),
    examples,
  };
}

/** The same weights, as if they had been trained with other options. */
export function withTraining(model: unknown, training: object) {
  const { header, sections } = TrainedModel.fileOf(model);
  return load(
    writeModelFile({ header: { ...header, training: { ...header.training, ...training } }, sections }),
  );
}
