import { tagger, train } from '../../src';
import type { Run } from '../../src/base/executor';
import { FIT } from '../../src/train/cross-validation/remote-fits';
import { seeded } from '../model/made-up';

const WORDS = ['__proto__', '🍎', 'a\nb', '', '\ud800', 'tea', 'cup', 'of', 'hot', '2'];

/** Sentences whose labels follow from the words, but for some noise. */
export function sentences(count: number, seed = 1) {
  const below = seeded(seed);
  return Array.from({ length: count }, () => {
    const ids = Array.from({ length: 1 + below(8) }, () => below(WORDS.length));
    return { input: ids.map((id) => WORDS[id]), output: ids.map((id) => `L${below(5) ? id % 3 : below(3)}`) };
  });
}

export const structure = tagger({ templates: 'U0:%x[0,0]\nU1:%x[-1,0]\nB' });
export const examples = sentences(60);
export const smallModel = () => train(structure, examples);

/** A job that trains for so many passes, noting each. */
export function performFit(run: Run, maxPasses: number, { on = examples, ...options } = {}) {
  const indices = [...on.keys()];
  const data = {
    structure,
    fold: { train: indices, test: [0] },
    options: { solver: 'subgradient', maxPasses } as const,
    wantsModel: true,
  };
  return run.perform(FIT, data, { shared: { examples: on }, ...options });
}

/** Starts a fit that never ends by itself, and resolves once a worker is at it. `starts` counts its first passes. */
export async function startEndless(run: Run, options = {}) {
  let starts = 0;
  let result: Promise<unknown>;
  await new Promise((resolve, reject) => {
    const onNote = ([index]) => {
      if (index === 0) resolve(++starts);
    };
    result = performFit(run, 1e9, { ...options, on: sentences(2000), onNote });
    result.catch(reject);
  });
  return { result, starts: () => starts };
}
