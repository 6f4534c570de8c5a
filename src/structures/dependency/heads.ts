// Checks what users say about heads: true trees, and choices.

import { InputError, LimitError } from '../../../bindings/errors';
import { count, describe, isRecord } from '../../base/values';
import type { Choices } from '../shared/labels/constraints';
import { checkChoice, checkLabel } from '../shared/labels/labels';
import type { Choice } from '../types';
import type { HeadChoice } from './types';

/** Memory grows with the square of this, and some inference with the cube. */
const MAX_WORDS = 1000;

/** `opening` gives the first words, by which a user can find the sentence. */
export function checkLength(length: number, opening?: () => string): void {
  if (length <= MAX_WORDS) return;
  const sentence = opening ? `the sentence that starts ${describe(opening())}` : 'a sentence';
  throw new LimitError(
    `${sentence} has ${length} words and the limit is ${MAX_WORDS}; split the text into sentences`,
  );
}

/** Explains the core's refusal of a long n-best list. */
export function refuseRanking(_reason: number, _example: number, most: number): never {
  throw new LimitError(`at most ${count(most, 'tree')} can be ranked for a sentence of this length`);
}

function checkHead(head: unknown, position: number, length: number): number {
  if (typeof head !== 'number' || !Number.isInteger(head) || head < 0 || head > length) {
    const reason = `a head must be 0 for the root or a word from 1 to ${length}, not ${describe(head)}`;
    throw new InputError(reason, { position });
  }
  return head;
}

function checkList(list: unknown, name: string, length: number): readonly unknown[] {
  if (!Array.isArray(list))
    throw new InputError(`${name} must be an array with an item for each word, not ${describe(list)}`);
  if (list.length === length) return list;
  throw new InputError(
    `the input has ${count(length, 'word')} but ${name} has ${count(list.length, 'item')}`,
  );
}

/** A way up the tree ends at a head that is open. */
function refuseCycles(choices: readonly HeadChoice[]): void {
  const heads = choices.map((choice) => (typeof choice === 'number' ? choice : 0));
  // The word from which each was first reached.
  const reachedFrom = new Int32Array(heads.length + 1);
  for (let start = 1; start <= heads.length; start++) {
    let word = start;
    for (; word > 0 && reachedFrom[word] === 0; word = heads[word - 1]) reachedFrom[word] = start;
    if (reachedFrom[word] !== start) continue;
    const cycle = [word];
    for (let next = heads[word - 1]; next !== word; next = heads[next - 1]) cycle.push(next);
    const shown = [...cycle.slice(0, 12), cycle.length > 12 ? '…' : word].join(' → ');
    const fault = cycle.length === 1 ? `word ${word} is its own head` : `the heads form a cycle, ${shown}`;
    throw new InputError(`${fault}; words count from 1, and 0 is the root`, { position: word - 1 });
  }
}

/** A list of one head gives that head. */
function checkHeadChoice(choice: unknown, position: number, length: number): HeadChoice {
  if (choice === null) return null;
  if (!Array.isArray(choice)) return checkHead(choice, position, length);
  const heads = [...new Set(Array.from(choice, (head) => checkHead(head, position, length)))];
  if (heads.length > 0) return heads.length === 1 ? heads[0] : heads;
  throw new InputError('an empty list allows no head at all; null allows every head', { position });
}

function refuseOpen(item: unknown, position: number, what: 'head' | 'label'): unknown {
  if (item !== null && !Array.isArray(item)) return item;
  throw new InputError(
    `a ${what} must be a ${what === 'head' ? 'number' : 'string'}, not ${describe(item)}; training takes null for an ` +
      `unknown ${what}, and a list for one of several, with the option partial: true`,
    { position },
  );
}

function readTree<Head extends HeadChoice, Label>(
  output: unknown,
  length: number,
  readHead: (head: unknown, position: number, length: number) => Head,
  readLabel: (label: unknown, position: number) => Label,
): { heads: Head[]; labels?: Label[] } {
  if (!isRecord(output)) throw new InputError(`output must be { heads, labels? }, not ${describe(output)}`);
  const stranger = Object.keys(output).find((key) => key !== 'heads' && key !== 'labels');
  if (stranger !== undefined)
    throw new InputError(`output must be { heads, labels? }, but it has the key ${describe(stranger)}`);
  const heads = Array.from(checkList(output.heads, 'heads', length), (head, at) =>
    readHead(head, at, length),
  );
  refuseCycles(heads);
  if (output.labels === undefined || output.labels === null) return { heads };
  return { heads, labels: Array.from(checkList(output.labels, 'labels', length), readLabel) };
}

/** Checks a true output. It may have several roots. */
export function checkTree(output: unknown, length: number): { heads: number[]; labels?: string[] } {
  return readTree(
    output,
    length,
    (head, at) => checkHead(refuseOpen(head, at, 'head'), at, length),
    (label, at) => checkLabel(refuseOpen(label, at, 'label'), at),
  );
}

export interface KnownTree {
  heads: HeadChoice[];
  labels?: readonly Choice[];
}

/** Checks a true output of which any head or relation may be unknown, or one of several. */
export const checkKnownTree = (output: unknown, length: number): KnownTree =>
  readTree(output, length, checkHeadChoice, checkChoice);

/** Several roots are mended only in a whole tree, where it is plain what hangs from each. */
export function refuseSecondRoot(heads: readonly HeadChoice[]): void {
  const first = heads.indexOf(0);
  const position = heads.indexOf(0, first + 1);
  if (position < 0 || heads.every((head) => typeof head === 'number')) return;
  throw new InputError(
    `no valid tree agrees with the known heads: words ${first + 1} and ${position + 1} both hang from the root`,
    { position },
  );
}

/** Whether a choice leaves this possible. */
export const admits = <Item>(choice: Item | readonly Item[] | null, item: Item): boolean =>
  choice === null || choice === item || (Array.isArray(choice) && choice.includes(item));

/** Reads a head, several heads or `null` for each word. Without the list, every head is allowed. */
export function readHeadChoices(choices: unknown, length: number, name: string): Choices {
  if (choices === undefined || choices === null) return [];
  return checkList(choices, name, length).flatMap((choice, position): Choices => {
    if (choice === null || choice === undefined) return [];
    return [[position, [checkHeadChoice(choice, position, length) as number | number[]].flat()]];
  });
}
