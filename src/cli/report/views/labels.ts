// The structures that give each position or node one label.

import { isPinned } from '../../../inference/shared/choices';
import type { GraphInput } from '../../../structures/shared/graph-input';
import type { Choice } from '../../../structures/types';
import { showError } from '../../text/figures';
import { inContext, isDense, listed, showFeatures, showVerdict, wordOf } from './excerpts';
import { type Comparison, type Item, type Outcome, OVERALL, type Pair, type View } from './types';

/** As `evaluate` counts it: any of several labels is right, and otherwise the first of them is missed. */
export function pairOf(truth: NonNullable<Choice>, guess: string): Pair {
  if (typeof truth === 'string') return [truth, guess];
  return [truth.includes(guess) ? guess : truth[0], guess];
}

export const showChoice = (choice: Choice): string => [choice ?? '?'].flat().join(' | ');

/** `textOf` names a token or a node. Only a token is shown among its neighbours. */
function compareLabels(
  outcome: Outcome,
  noun: 'token' | 'node',
  textOf: (position: number) => string,
): Comparison {
  const { output, prediction, allowed } = outcome;
  const [truths, guesses] = [output as readonly Choice[], prediction as readonly string[]];
  const pairsAt = truths.map((truth, position): Pair | undefined => {
    const isOpen = truth === null || (Array.isArray(allowed) && isPinned(allowed[position]));
    return isOpen ? undefined : pairOf(truth, guesses[position]);
  });
  const pairs = pairsAt.filter((pair) => pair !== undefined);
  const wrong = [...pairsAt.keys()].filter((position) => pairsAt[position]?.[0] !== pairsAt[position]?.[1]);
  const itemAt = (position: number): Item => {
    const text = textOf(position);
    const [truth, guess] = pairsAt[position] ?? [];
    if (truth === guess) return { text, label: guess ?? showChoice(truths[position]) };
    return { text, mistake: [showChoice(truths[position]), guesses[position]] };
  };
  return {
    severity: wrong.length || undefined,
    pairs,
    excerpt: () => ({
      verdict: showVerdict(wrong.length, pairs.length, noun),
      items: noun === 'token' ? inContext(guesses.length, wrong, itemAt) : listed(wrong, itemAt),
    }),
  };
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
  compare: (outcome) => compareLabels(outcome, 'token', (at) => textOf((outcome.input as unknown[])[at], at)),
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
    return compareLabels(outcome, 'node', (node) => {
      const features = Array.isArray(nodes) && !isDense(nodes[node]) ? showFeatures(nodes[node], 12) : '';
      return `node ${node}${features && ` (${features})`}`;
    });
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
