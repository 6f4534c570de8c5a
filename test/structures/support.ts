import { expect } from 'vitest';
import { MaxMarginError } from '../../src/index';

/** Seeded draws, from a 32-bit linear congruential generator. */
export function draws(seed: number) {
  let state = seed;
  const uniform = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  const below = (n: number) => Math.floor(uniform() * n);
  return { uniform, below, pick: <T>(items: readonly T[]) => items[below(items.length)] };
}

export const times = <T>(n: number, make: (index: number) => T) =>
  Array.from({ length: n }, (_, i) => make(i));

export function allSequences(labels: readonly string[], length: number): string[][] {
  if (length === 0) return [[]];
  return allSequences(labels, length - 1).flatMap((head) => labels.map((label) => [...head, label]));
}

/** An example from `word/LABEL` pairs. */
export function tagged(text: string) {
  const pairs = text.split(' ').map((pair) => pair.split('/'));
  return { input: pairs.map(([word]) => word), output: pairs.map(([, label]) => label) };
}

export const recipes = [
  '2/QTY cups/UNIT flour/NAME',
  '1/QTY tsp/UNIT salt/NAME',
  '3/QTY eggs/NAME',
  '4/QTY cups/UNIT brown/NAME sugar/NAME',
  'pepper/NAME',
].map(tagged);

/** The typed error that `work` must throw or reject with. */
export async function failureOf(work: () => unknown) {
  let failure: unknown;
  try {
    await work();
  } catch (error) {
    failure = error;
  }
  expect(failure).toBeInstanceOf(MaxMarginError);
  return failure as MaxMarginError & { place?: object };
}
