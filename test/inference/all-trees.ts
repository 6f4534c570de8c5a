// Trees by enumeration. Item i of a tree is the head of word i + 1.

import { times } from '../structures/support';

function reachesRoot(heads: number[], start: number): boolean {
  let word = start;
  for (let steps = 0; word !== 0 && steps <= heads.length; steps++) word = heads[word - 1];
  return word === 0;
}

export function isProjective(heads: readonly number[]): boolean {
  const spans = heads.map((head, i) => [Math.min(head, i + 1), Math.max(head, i + 1)]);
  return !spans.some(([a, b]) => spans.some(([c, d]) => a < c && c < b && b < d));
}

export const isTree = (heads: number[]) =>
  heads.filter((head) => head === 0).length === Math.min(1, heads.length) &&
  heads.every((_, i) => reachesRoot(heads, i + 1));

const known = new Map<number, number[][]>();

export function allTrees(length: number, projective = false): number[][] {
  const base = length + 1;
  if (!known.has(length)) {
    const all = times(base ** length, (code) => times(length, (i) => Math.floor(code / base ** i) % base));
    known.set(length, all.filter(isTree));
  }
  return known.get(length).filter((heads) => !projective || isProjective(heads));
}
