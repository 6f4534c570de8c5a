// Reads what users say of the labels of nodes, and encodes it as `Chain.constrain` in the core reads it.

import { InputError } from '../../../bindings/errors';
import { describeTuple, mustBe, requireOneEach } from '../../base/checks';
import type { OptionSpec } from '../../base/option-specs';
import { describe } from '../../base/values';

/** Gives the id of a user's label, or throws. */
export type IdOf = (label: unknown, position?: number) => number;

/** The ids of the labels that some nodes are limited to. */
export type Choices = readonly (readonly [node: number, ids: readonly number[]])[];

export const labelsOption: OptionSpec = {
  type: 'labels',
  help: 'the labels, in order (by default those of the data, sorted)',
};

export function checkLabel(label: unknown, position?: number): string {
  if (typeof label === 'string') return label;
  throw mustBe('a label', 'a string', label, { position });
}

export function idsFrom(labels: { idOf(label: string, position?: number): number }): IdOf {
  return (label, position) => labels.idOf(checkLabel(label, position), position);
}

/** Reads a label, several labels or `null` for one node. */
export function readChoice(choice: unknown, idOf: IdOf, position?: number): Choices {
  if (choice === null || choice === undefined) return [];
  const labels: unknown[] = Array.isArray(choice) ? choice : [choice];
  if (labels.length === 0) {
    throw new InputError('an empty list allows no label at all; null allows every label', { position });
  }
  return [[position ?? 0, Array.from(labels, (label) => idOf(label, position))]];
}

/** Reads a choice for each position. */
export function readChoices(choices: unknown, length: number, idOf: IdOf, name: string): Choices {
  if (!Array.isArray(choices))
    throw mustBe(name, 'an array with a label, several labels or null for each position', choices);
  requireOneEach(choices.length, name, length, 'position');
  return choices.flatMap((choice, position) => readChoice(choice, idOf, position));
}

function readPairs(forbidden: unknown, idOf: IdOf): number[] {
  const expected = 'forbidden must be a list of [previous, next] pairs of labels';
  if (!Array.isArray(forbidden)) throw new InputError(`${expected}, not ${describe(forbidden)}`);
  const ids: number[] = [];
  for (const [index, pair] of forbidden.entries()) {
    if (!Array.isArray(pair) || pair.length !== 2)
      throw new InputError(`${expected}, but item ${index} ${describeTuple(pair, 'label')}`);
    ids.push(idOf(pair[0]), idOf(pair[1]));
  }
  return ids;
}

/** `pairs` is a flat list of the (previous, next) ids that are forbidden. Each label has `perLabel` states. */
export function encodeChoices(choices: Choices, pairs: readonly number[] = [], perLabel = 1): number[] {
  const words = [choices.length];
  for (const [node, ids] of choices) {
    words.push(node, ids.length * perLabel);
    for (const id of ids) for (let sub = 0; sub < perLabel; sub++) words.push(id * perLabel + sub);
  }
  words.push((pairs.length / 2) * perLabel ** 2);
  for (let at = 0; at < pairs.length; at += 2) {
    for (let sub = 0; sub < perLabel ** 2; sub++)
      words.push(
        pairs[at] * perLabel + Math.floor(sub / perLabel),
        pairs[at + 1] * perLabel + (sub % perLabel),
      );
  }
  return words;
}

/** Reads `allowed` and `forbidden`, of which either may be missing. */
export function readChainConstraints(
  { allowed, forbidden }: Readonly<Record<string, unknown>>,
  length: number,
  idOf: IdOf,
): { choices: Choices; pairs: number[] } {
  const choices =
    allowed === undefined || allowed === null ? [] : readChoices(allowed, length, idOf, 'allowed');
  return { choices, pairs: readPairs(forbidden ?? [], idOf) };
}

/** Whether a node's checked choice leaves it one label. */
export const isPinned = (choice: unknown): boolean =>
  typeof choice === 'string' ||
  typeof choice === 'number' ||
  (Array.isArray(choice) && new Set(choice).size === 1);
