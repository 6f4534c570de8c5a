// Brute force over every labelling, and seeded draws, for the tests of inference.
import { expect } from 'vitest';

export function seeded(seed: number) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const next = () => {
    state = (Math.imul(state ^ (state >>> 15), 0x2c1b3c6d) + 0x297a2d39) | 0;
    return (state >>> 0) / 2 ** 32;
  };
  const below = (bound: number) => Math.floor(next() * bound);
  return { next, below, pick: <T>(items: readonly T[]) => items[below(items.length)] };
}

export type Random = ReturnType<typeof seeded>;

export const times = <T>(length: number, make: (index: number) => T) =>
  Array.from({ length }, (_, index) => make(index));

export function labellings<Label>(labels: readonly Label[], length: number): Label[][] {
  if (length === 0) return [[]];
  return labellings(labels, length - 1).flatMap((head) => labels.map((label) => [...head, label]));
}

export interface Limits<Label> {
  allowed?: (Label | Label[] | null)[];
  forbidden?: Label[][];
}

export function drawLimits<Label>(random: Random, labels: readonly Label[], length: number): Limits<Label> {
  const label = () => random.pick(labels);
  return {
    allowed: times(length, () => random.pick([null, null, null, label(), times(3, label)])),
    forbidden: times(random.below(3), () => [label(), label()]),
  };
}

export const obeys = <Label>(output: Label[], { allowed = [], forbidden = [] }: Limits<Label>) =>
  allowed.every((choice, at) => choice === null || ([choice].flat() as Label[]).includes(output[at])) &&
  forbidden.every(([from, to]) => output.every((label, at) => label !== from || output[at + 1] !== to));

/** The schemes as patterns, for labels whose types are one letter. */
export const WELL_FORMED = {
  none: /^/,
  bio: /^(O |B-(.) (I-\2 )*)*$/,
  bioes: /^(O |S-. |B-(.) (I-\2 )*E-\2 )*$/,
};

export const isWellFormed = (output: string[], scheme: keyof typeof WELL_FORMED) =>
  WELL_FORMED[scheme].test(output.map((label) => `${label} `).join(''));

export class Enumeration<Label> {
  /** The outputs with a finite score, best first. */
  readonly ranked: { output: Label[]; score: number }[];
  readonly logZ: number;

  constructor(outputs: Label[][], scoreOf: (output: Label[]) => number) {
    this.ranked = outputs
      .map((output) => ({ output, score: scoreOf(output) }))
      .filter(({ score }) => score > -Infinity)
      .sort((a, b) => b.score - a.score);
    const top = this.ranked[0]?.score;
    this.logZ = top + Math.log(this.ranked.reduce((sum, { score }) => sum + Math.exp(score - top), 0));
  }

  probability(holds: (output: Label[]) => boolean): number {
    return this.ranked.reduce(
      (sum, { output, score }) => sum + (holds(output) ? Math.exp(score - this.logZ) : 0),
      0,
    );
  }

  /** Any order of ties passes. */
  expectBest(found: { output: Label[]; score: number }[], n: number, tolerance: number): void {
    const scores = new Map(this.ranked.map(({ output, score }) => [JSON.stringify(output), score]));
    expect(found.length).toBe(Math.min(n, this.ranked.length));
    expect(new Set(found.map(({ output }) => JSON.stringify(output))).size).toBe(found.length);
    const faults = found.filter(
      ({ output, score }, rank) =>
        !(Math.abs(score - this.ranked[rank].score) <= tolerance) ||
        !(Math.abs(score - (scores.get(JSON.stringify(output)) ?? Number.NaN)) <= tolerance) ||
        score > found[rank - 1]?.score,
    );
    expect(faults).toEqual([]);
  }

  /** A label that no output has at a position must get exactly 0. */
  expectMarginals(labels: readonly Label[], found: (position: number, label: Label) => number): void {
    const faults = this.ranked[0].output.flatMap((_, position) =>
      labels.flatMap((label) => {
        const holds = (output: Label[]) => output[position] === label;
        const [wanted, got] = [this.probability(holds), found(position, label)];
        const tolerance = this.ranked.some(({ output }) => holds(output)) ? 1e-5 : 0;
        return Math.abs(wanted - got) <= tolerance ? [] : [{ position, label, wanted, got }];
      }),
    );
    expect(faults).toEqual([]);
  }
}
