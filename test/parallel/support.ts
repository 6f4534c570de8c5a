import { tagger, train } from '../../src';
import type { Executor, Run } from '../../src/model/executor';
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

/** Shares the examples, and gives the data of a task that trains on them for so many passes, noting each. */
export function fitData(run: Run, maxPasses: number) {
  const indices = [...examples.keys()];
  return {
    structure,
    examples: run.share(examples),
    fold: { train: indices, test: indices },
    options: { solver: 'subgradient', maxPasses } as const,
    wantsModel: true,
    wantsProgress: true,
  };
}

/** Starts a fit that never ends by itself, and resolves once a worker is at it. */
export async function startEndless(run: Run, options = {}) {
  let onNote: () => void;
  const started = new Promise<void>((resolve) => {
    onNote = resolve;
  });
  const many = sentences(2000);
  const data = {
    ...fitData(run, 1e9),
    examples: run.share(many),
    fold: { train: [...many.keys()], test: [0] },
  };
  const result = run.perform('fitFold', data, { ...options, onNote });
  await Promise.race([started, result]);
  return { result };
}

/** The same executor, and how many bytes of results its latest run has had from workers. */
export function metered(inner: Executor) {
  const [open] = Object.getOwnPropertySymbols(inner);
  let run: Run | undefined;
  const executor: Executor = { ...inner, [open]: async (signal) => (run = await inner[open](signal)) };
  return { executor, received: () => run?.traffic.received ?? 0 };
}
