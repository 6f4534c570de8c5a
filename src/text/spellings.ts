// Which strings are spellings of one label.

import { lazyPattern } from '../base/lazy-pattern';
import { normalForm } from './normal-form';
import { numberIn } from './numerals';

/** `1E5` and `0E1` are more likely codes than numbers that a program wrote. */
const CODE = /^\d+e\d+$/i;
/** How a chunk tag begins. */
const TAG_START = lazyPattern(String.raw`^[bielsu][-_](?=\p{L})`, 'iu');

/**
 * What all spellings of a label share. They may differ in Unicode form, in white space, as `1` does from `1.0`, and as
 * `b_PER` does from `B-PER`.
 * Fractions stay as they are, for `1.1` and `1.10` may be sections, and so do labels that are only white space.
 */
export function labelKey(label: string): string {
  const text = normalForm(label).trim().replace(/\s+/g, ' ');
  const number = numberIn(text);
  if (Number.isSafeInteger(number) && !CODE.test(text)) return String(number);
  return text.replace(TAG_START(), (start) => `${start[0].toUpperCase()}-`) || label;
}

export const areOneLabel = (one: string, other: unknown): boolean =>
  one === other || (typeof other === 'string' && labelKey(one) === labelKey(other));

/** Of two spellings of a label, the one to show. The order in which they came does not matter. */
function plainer(one: string, other: string): string {
  const key = labelKey(one);
  if (one === key || other === key) return key;
  return (one.length - other.length || Number(one > other)) > 0 ? other : one;
}

/** Numbers labels, with one number for all the spellings of each. */
export class Spellings {
  readonly labels: string[];
  readonly #ids: Map<string, number>;
  #idsByKey: Map<string, number> | undefined;
  readonly #givenCount: number;

  /** The labels given keep their spelling, and stay apart even if they are spellings of one. */
  constructor(given: readonly string[] = []) {
    this.labels = [...given];
    this.#ids = new Map(given.map((label, id) => [label, id]));
    this.#givenCount = given.length;
  }

  find(label: string): number | undefined {
    return this.#ids.get(label) ?? this.#keyed().get(labelKey(label));
  }

  /** As `find`, but a new label is added. It is shown in the plainest spelling that it comes in. */
  add(label: string): number {
    const known = this.#ids.get(label);
    if (known !== undefined) return known;
    const [keyed, key] = [this.#keyed(), labelKey(label)];
    const id = keyed.get(key) ?? this.labels.push(label) - 1;
    if (id >= this.#givenCount) this.labels[id] = plainer(this.labels[id], label);
    keyed.set(key, id);
    this.#ids.set(label, id);
    return id;
  }

  #keyed(): Map<string, number> {
    this.#idsByKey ??= new Map(this.labels.map((label, id) => [labelKey(label), id] as const).reverse());
    return this.#idsByKey;
  }
}

/** The labels `known`, and then each further one of `more` once. */
export function distinctLabels(more: readonly string[], known: readonly string[] = []): string[] {
  const spellings = new Spellings(known);
  for (const label of more) spellings.add(label);
  return spellings.labels;
}

/** Spells a label as `known` does, or else as it first came. */
export function speller(known: readonly string[]): (label: string) => string {
  const spellings = new Spellings(known);
  const first = [...known];
  return (label) => (first[spellings.add(label)] ??= label);
}
