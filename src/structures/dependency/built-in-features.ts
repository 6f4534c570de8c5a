// The features of a new model. It saves them, so they may change. Nothing here knows a language.
// T stands for a word's class: its first further column, such as a part of speech, or else its shape.
// F stands for each other column, or else each of two suffixes.

import { type FeatureSet, GROUPS, type Group } from './templates';

type Recipe = Partial<Record<Group, string>>;

/** An arc has dozens of attributes. With this value, the default C suits trees as it does chains. */
const VALUE = 0.4;

const FIRST_ORDER: Recipe = {
  dependent: `
    d.T, d.word d.T, d.suffix3, d.shape, d.F, d-1.F d.F, d.F d+1.F, d-1.word d.T, d-2.word d.T, d+1.word d.T
    d-1.T d.T, d.T d+1.T, d-2.T d-1.T d.T, d.T d+1.T d+2.T`,
  head: 'h.T, h.word h.T, h.F, h-1.T h.T, h.T h+1.T, h-1.word h.T',
  arc: `
    distance, h.T distance, d.T distance, h.T d.T distance, h.T d.T, h.word h.T, d.word d.T
    h.word d.word, h.word h.T d.T, h.T d.word d.T
    h.T h+1.T d-1.T d.T, h-1.T h.T d-1.T d.T, h.T h+1.T d.T d+1.T, h-1.T h.T d.T d+1.T
    h.T h+1.T d.T, h-1.T h.T d.T, h.T d-1.T d.T, h.T d.T d+1.T
    h.F d.F, h.F d.F distance, h.F d.T, h.T d.F, h.word d.F, h.F d.word`,
  between: 'h.T x.T d.T',
};

const SECOND_ORDER: Recipe = {
  ...FIRST_ORDER,
  sibling: 'h.T d.T x.T, d.T x.T, d.word x.T, d.T x.word, h.T d.word x.T, h.T d.T x.word, h.F d.F x.F',
  grandparent:
    'x.T h.T d.T, x.T d.T, x.word h.T d.T, x.T h.word d.T, x.T h.T d.word, x.word d.word, x.F h.F d.F',
};

/** Few and mostly without words, so that it is quick and prunes new sentences much as it does those it has seen. */
const PRUNER: Recipe = {
  arc: `
    h.T distance, d.T distance, h.T d.T distance, h.T d.T, h.F d.F, h.word h.T, h.T d.word
    h.T h+1.T d.T, h-1.T h.T d.T, h.T d-1.T d.T, h.T d.T d+1.T`,
  between: 'h.T x.T d.T',
};

function featuresFrom(recipe: Recipe, columns: number): FeatureSet {
  const tag = columns > 1 ? 'c1' : 'shape';
  const others =
    columns > 1 ? Array.from({ length: columns - 2 }, (_, i) => `c${i + 2}`) : ['suffix2', 'suffix3'];
  const expand = (text = ''): string[] => {
    const lines = text.replaceAll('T', tag).match(/\w[^,\n]*/g) ?? [];
    const filled = lines.flatMap((line) =>
      line.includes('F') ? others.map((field) => line.replaceAll('F', field)) : [line],
    );
    return [...new Set(filled)];
  };
  const lists = GROUPS.map((group) => [group, expand(recipe[group])] as const);
  const named = lists.flatMap(([, list]) => list.join(' ').match(/(?<=\.)\w+/g) ?? []);
  const templates = Object.fromEntries(lists) as Record<Group, string[]>;
  return { fields: [...new Set([tag, ...named])], templates, value: VALUE };
}

export const firstOrderFeatures = (columns: number): FeatureSet => featuresFrom(FIRST_ORDER, columns);
export const secondOrderFeatures = (columns: number): FeatureSet => featuresFrom(SECOND_ORDER, columns);
export const prunerFeatures = (columns: number): FeatureSet => featuresFrom(PRUNER, columns);
