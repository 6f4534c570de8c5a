// A tree problem under a few templates, with its own account of their attributes and of the loss.

import { dependencyTree } from '../../../src/index';
import type { Subject, Term } from '../../train/conformance/subjects';
import { FEW_FEATURES } from './few-features';
import { allOutputs } from './support';

const sideOf = (word: number, head: number) => (word < head ? 'left' : 'right');
const termOf = (attribute: string, label: string): Term => ({
  attribute,
  labels: [label],
  value: FEW_FEATURES.value,
});
const arcTerms = (attribute: string, distance: number) =>
  ['arc', distance === 1 ? 'arc 1' : distance < 5 ? 'arc 2-4' : 'arc 5+'].map((state) =>
    termOf(attribute, state),
  );

export function firstOrderTerms(input: string[], { heads, labels }): Term[] {
  const words = ['(root)', ...input];
  return heads.flatMap((head, i) => {
    const word = i + 1;
    const [side, distance, relation] = [sideOf(word, head), Math.abs(word - head), labels?.[i] ?? 'arc'];
    const between = new Set(words.slice(Math.min(word, head) + 1, Math.max(word, head)));
    return [
      termOf(`dependent.word=${words[word]} ${head === 0 ? 'root' : side}`, relation),
      ...(head > 0 ? [termOf(`head-1.word=${words[head - 1]} ${side}`, relation)] : []),
      ...arcTerms(`head.word=${words[head]} dependent.word=${words[word]} ${side}`, distance),
      ...arcTerms(`${side} distance=${distance}`, distance),
      ...[...between].flatMap((each) => arcTerms(`between.word=${each} ${side}`, distance)),
    ];
  });
}

/** The pairs of a tree's arcs that have terms, by the two words that they lead to. */
export function pairsOf(input: string[], heads: number[]): { words: number[]; terms: Term[] }[] {
  const words = ['(root)', ...input];
  return heads.flatMap((head, i) => {
    if (head === 0) return [];
    const [word, above] = [i + 1, heads[head - 1]];
    const side = sideOf(word, head);
    const siblings = heads.flatMap((other, j) => (j > i && other === head ? [j + 1] : []));
    const upper = `grandparent.word=${words[above]} ${side} grandparent:${sideOf(head, above)}`;
    return [
      { words: [word, head], terms: arcTerms(upper, Math.abs(word - head)) },
      ...siblings.map((other) => ({
        words: [word, other],
        terms: arcTerms(`sibling.word=${words[other]} ${side} sibling:${sideOf(other, head)}`, other - word),
      })),
    ];
  });
}

const differing = (a = [], b = []) => a.filter((item, i) => item !== b[i]).length;
export const treeLoss = (truth, guess) =>
  differing(truth.heads, guess.heads) + differing(truth.labels, guess.labels) / 2;

export function treeSubject(examples, options: { projective?: boolean; labels?: string[] }): Subject {
  const seen = examples.flatMap(({ input, output, weight }) =>
    weight === 0 ? [] : firstOrderTerms(input, output),
  );
  const known = new Set(seen.map(({ attribute }) => attribute));
  return {
    structure: dependencyTree(options),
    examples,
    outputs: (input) => allOutputs(input.length, options.labels, options.projective),
    terms: (input, output) => firstOrderTerms(input, output).filter(({ attribute }) => known.has(attribute)),
    loss: treeLoss,
    termOf: ({ attribute, label }) => ({ attribute, labels: [label] }),
  };
}
