// Checks the trees that examples give.

import { InputError } from '../../../bindings/errors';
import { mustBe } from '../../base/checks';
import { describe, isRecord } from '../../base/values';
import { checkLabel } from '../../inference/shared/choices';
import { checkHead, checkHeadChoice, checkWordList, type HeadChoice } from '../../inference/trees/heads';
import { UNLABELLED } from '../shared/labels/knowledge';
import { checkChoice, refuseOpen } from '../shared/labels/labels';
import type { Choice } from '../types';
import type { Dependencies } from './types';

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

export interface KnownTree {
  heads: HeadChoice[];
  labels?: readonly Choice[];
}

/** Checks a true output. If it `mayBeOpen`, any head or relation may be unknown, or one of several. */
export function checkKnownTree(output: unknown, length: number, mayBeOpen = true): KnownTree {
  const readHead = (head: unknown, at: number): HeadChoice =>
    mayBeOpen ? checkHeadChoice(head, at, length) : checkHead(refuseOpen(head, at, 'head'), at, length);
  const readLabel = (label: unknown, at: number): Choice =>
    mayBeOpen ? checkChoice(label, at) : checkLabel(refuseOpen(label, at, 'label'), at);
  if (!isRecord(output)) throw mustBe('output', '{ heads, labels? }', output);
  const stranger = Object.keys(output).find((key) => key !== 'heads' && key !== 'labels');
  if (stranger !== undefined)
    throw new InputError(`output must be { heads, labels? }, but it has the key ${describe(stranger)}`);
  const heads = Array.from(checkWordList(output.heads, 'heads', length), readHead);
  refuseCycles(heads);
  if (output.labels === undefined || output.labels === null) return { heads };
  return { heads, labels: Array.from(checkWordList(output.labels, 'labels', length), readLabel) };
}

/** Checks a true output that is known in full. It may have several roots. */
export const checkTree = (output: unknown, length: number): Dependencies =>
  checkKnownTree(output, length, false) as Dependencies;

/** Several roots are mended only in a whole tree, where it is plain what hangs from each. */
function refuseSecondRoot(heads: readonly HeadChoice[]): void {
  const first = heads.indexOf(0);
  const position = heads.indexOf(0, first + 1);
  if (position < 0 || heads.every((head) => typeof head === 'number')) return;
  throw new InputError(
    `no valid tree agrees with the known heads: words ${first + 1} and ${position + 1} both hang from the root`,
    { position },
  );
}

/** Checks the output of a training example. */
export function checkTruth(output: unknown, length: number, isPartial: boolean): KnownTree {
  if (!isPartial) return checkTree(output, length);
  if (output === UNLABELLED) return { heads: Array(length).fill(null) };
  const tree = checkKnownTree(output, length);
  refuseSecondRoot(tree.heads);
  return tree;
}

/** Whether a choice leaves this possible. */
export const admits = <Item>(choice: Item | readonly Item[] | null, item: Item): boolean =>
  choice === null || choice === item || (Array.isArray(choice) && choice.includes(item));
