// Labelled brackets, counted as evalb does with its COLLINS.prm.

import type { Span } from '../../text/schemes/scheme';
import type { Evaluator, Schema } from '../contract';
import { share, Tally } from '../shared/labels/measures';
import { type Constituent, checkTree, columnsOf, constituentsOf, isWord } from './constituents';
import { detailsOf } from './productions';
import type { Tree, TreeEvaluation } from './types';

const PUNCTUATION = new Set([',', ':', '``', "''", '.']);
const WRAPPERS = new Set(['TOP', 'ROOT']);

/** The label directly above each word. */
function parentsOf(tree: Constituent): string[] {
  const parents: string[] = [];
  for (const node of constituentsOf(tree)) {
    for (const child of node.children) parents[child.start] = node.stack[0];
    if (isWord(node) && node.stack.length > 0) parents[node.start] = node.stack[0];
  }
  return parents;
}

/** For each boundary between words, how many words before it count. */
export function placesOf(truth: Constituent, hasTags: boolean): number[] {
  const places = [0];
  for (const [position, parent] of parentsOf(truth).entries())
    places.push(places[position] + Number(!(hasTags && PUNCTUATION.has(parent))));
  return places;
}

export function bracketsOf(tree: Constituent, places: readonly number[], hasTags: boolean): Span[] {
  return constituentsOf(tree).flatMap((node) => {
    const [start, end] = [places[node.start], places[node.end]];
    const labels = start === end ? [] : node.stack.slice(Number(hasTags && isWord(node)));
    if (node === tree && WRAPPERS.has(labels[labels.length - 1])) labels.pop();
    return labels.map((label) => ({ start, end, label: label === 'PRT' ? 'ADVP' : label }));
  });
}

export function treeEvaluator(schema: Schema): Evaluator<TreeEvaluation> {
  const { hasTags } = detailsOf(schema);
  const tally = new Tally();
  let [examples, exact, fallbacks, tokens, rightTokens] = [0, 0, 0, 0, 0];
  return {
    add(output: unknown, prediction: unknown, _allowed?: unknown, input?: unknown): void {
      const words = columnsOf(input as unknown[]).map(([text]) => text);
      const [truth, guess] = [output, prediction].map((tree) => checkTree(tree, words));
      const guessedParents = parentsOf(guess);
      const places = placesOf(truth, hasTags);
      for (const [position, parent] of parentsOf(truth).entries())
        if (places[position + 1] > places[position] && guessedParents[position] === parent) rightTokens++;
      const [wanted, found] = [truth, guess].map((tree) =>
        bracketsOf(tree, places, hasTags).map(({ start, end, label }) => [`${start} ${end} ${label}`, label]),
      );
      const unmatched = new Map<string, number>();
      for (const [key, label] of wanted) {
        tally.of(label).support++;
        unmatched.set(key, (unmatched.get(key) ?? 0) + 1);
      }
      let correct = 0;
      for (const [key, label] of found) {
        const left = unmatched.get(key) ?? 0;
        tally.of(label).predicted++;
        if (left === 0) continue;
        unmatched.set(key, left - 1);
        tally.of(label).correct++;
        correct++;
      }
      examples++;
      tokens += places[words.length];
      if (correct === wanted.length && correct === found.length) exact++;
      if ((prediction as Tree).fallback) fallbacks++;
    },
    result: (): TreeEvaluation => ({
      examples,
      tokens,
      accuracy: share(rightTokens, tokens),
      exactMatch: share(exact, examples),
      fallbacks,
      unit: 'bracket',
      ...tally.result(),
    }),
  };
}
