// The structures that give each position or node one label.

import type { GraphInput } from '../../../structures/shared/graph-input';
import { isPinned } from '../../../structures/shared/labels/constraints';
import type { Choice } from '../../../structures/types';
import { showError } from '../../text/figures';
import { inContext, isDense, listed, showFeatures, showVerdict, wordOf } from './excerpts';
import { type Item, type Outcome, OVERALL, type Pair, type View } from './types';

/** As `evaluate` counts it: any of several labels is right, and otherwise the first of them is missed. */
export function pairOf(truth: NonNullable<Choice>, guess: string): Pair {
  if (typeof truth === 'string') return [truth, guess];
  return [truth.includes(guess) ? guess : truth[0], guess];
}

export const showChoice = (choice: Choice): string => [choice ?? '?'].flat().join(' | ');

interface Labelling {
  readonly pairs: Pair[];
  readonly wrong: number[];
  itemAt(position: number, text: string): Item;
}

function compareLabels({ output, prediction, allowed }: Outcome): Labelling {
  const [truths, guesses] = [output as readonly Choice[], prediction as readonly string[]];
  const pairAt = (position: number): Pair | undefined => {
    const truth = truths[position];
    const isOpen = truth === null || (Array.isArray(allowed) && isPinned(allowed[position]));
    return isOpen ? undefined : pairOf(truth, guesses[position]);
  };
  const pairs: Pair[] = [];
  const wrong: number[] = [];
  for (const position of guesses.keys()) {
    const pair = pairAt(position);
    if (pair) pairs.push(pair);
    if (pair && pair[0] !== pair[1]) wrong.push(position);
  }
  const itemAt = (position: number, text: string): Item => {
    const [truth, guess] = pairAt(position) ?? [];
    if (truth === guess) return { text, label: guess ?? showChoice(truths[position]) };
    return { text, mistake: [showChoice(truths[position]), guesses[position]] };
  };
  return { pairs, wrong, itemAt };
}

export const TRANSITIONS = { heading: 'Transitions', joint: ' → ' } as const;

export const sequenceFigures: View['figures'] = ({ unit }) => ({
  ...(unit === 'chunk' && OVERALL),
  accuracy: 'token accuracy',
  sequenceAccuracy: 'sequence accuracy',
});

const sequenceView = (textOf: (token: unknown, position: number) => string): View => ({
  figures: sequenceFigures,
  scores: ({ unit }) =>
    unit === 'chunk'
      ? 'These count whole chunks: one is right if its type and both its ends are.'
      : 'These count tokens.',
  confusion: () => 'Its cells count tokens.',
  ranking: 'Here are the sequences with the most wrong tokens.',
  jointWeights: TRANSITIONS,
  compare(outcome) {
    const tokens = outcome.input as readonly unknown[];
    const { pairs, wrong, itemAt } = compareLabels(outcome);
    return {
      severity: wrong.length || undefined,
      pairs,
      excerpt: () => ({
        verdict: showVerdict(wrong.length, pairs.length, 'token'),
        items: inContext(tokens.length, wrong, (at) => itemAt(at, textOf(tokens[at], at))),
      }),
    };
  },
});

export const taggerView = sequenceView(wordOf);

export const chainView = sequenceView(
  (features, position) => (!isDense(features) && showFeatures(features, 0)) || `position ${position}`,
);

export const graphView: View = {
  figures: () => ({ accuracy: 'node accuracy' }),
  scores: () => 'These count nodes.',
  confusion: () => 'Its cells count nodes.',
  ranking: 'Here are the graphs with the most wrong nodes, which count from 0.',
  jointWeights: { heading: 'Edges', joint: ', ' },
  compare(outcome) {
    const { nodes } = outcome.input as GraphInput;
    const { pairs, wrong, itemAt } = compareLabels(outcome);
    const textOf = (node: number): string => {
      const features = Array.isArray(nodes) && !isDense(nodes[node]) ? showFeatures(nodes[node], 12) : '';
      return `node ${node}${features && ` (${features})`}`;
    };
    return {
      severity: wrong.length || undefined,
      pairs,
      excerpt: () => ({
        verdict: showVerdict(wrong.length, pairs.length, 'node'),
        items: listed(wrong, (node) => itemAt(node, textOf(node))),
      }),
    };
  },
};

export const multiclassView: View = {
  figures: () => ({ accuracy: 'accuracy' }),
  scores: () => 'These count examples.',
  confusion: () => 'Its cells count examples.',
  ranking:
    'Here are the examples whose true label scores furthest below the predicted one. Some may be labelled wrongly.',
  compare({ input, output, prediction, allowed, model }) {
    const [truth, guess] = [output as Choice, prediction as string];
    const pairs = truth === null || isPinned(allowed) ? [] : [pairOf(truth, guess)];
    const isWrong = pairs.some(([label]) => label !== guess);
    const known = isWrong ? [truth as string].flat().filter((label) => model.labels.includes(label)) : [];
    const rival = known.reduce((best, label) => Math.max(best, model.score(input, label)), -Infinity);
    const lead = known.length === 0 ? 0 : model.score(input, guess) - rival;
    return {
      severity: isWrong ? lead : undefined,
      pairs,
      excerpt: () => ({
        verdict: known.length === 0 ? 'the model lacks this label' : `wrong by a score of ${showError(lead)}`,
        input: showFeatures(input),
        items: [{ text: 'label', mistake: [showChoice(truth), guess] }],
      }),
    };
  },
};
