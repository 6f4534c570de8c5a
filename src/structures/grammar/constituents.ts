// Checks a user's tree, and gathers the nodes over each span into one.

import { InputError } from '../../../bindings/errors';
import { count, describe, isRecord } from '../../base/values';
import { checkLabel } from '../../inference/shared/choices';
import { normalForm } from '../../text/normal-form';
import { cellsOf } from '../shared/sequence/tokens';

export const MAX_DEPTH = 1000;
export const MAX_STACK = 20;

/** A word, or a phrase of two or more children. */
export interface Constituent {
  readonly start: number;
  readonly end: number;
  /** The labels over exactly this span, from the lowest up. A bare word has none. */
  readonly stack: string[];
  readonly children: readonly Constituent[];
}

/** The columns of each of some checked tokens, of which the first is the text. */
export const columnsOf = (tokens: readonly unknown[]): (readonly string[])[] =>
  tokens.map(cellsOf) as string[][];

export function checkTree(tree: unknown, words: readonly string[]): Constituent {
  let position = 0;
  const refuse = (reason: string): never => {
    throw new InputError(reason, position < words.length ? { position } : {});
  };
  const readWord = (word: string): Constituent => {
    if (position === words.length) refuse(`the input has ${count(position, 'word')} but the tree has more`);
    if (normalForm(word) !== normalForm(words[position]))
      refuse(`the tree has the word ${describe(word)} where the input has ${describe(words[position])}`);
    return { start: position, end: ++position, stack: [], children: [] };
  };
  const readNode = (node: unknown, depth: number): Constituent => {
    if (!isRecord(node) || !Array.isArray(node.children)) {
      const what = depth === 0 ? 'a tree is' : 'a child is a word or';
      return refuse(
        `${what} { label, children: [...] }, not ${isRecord(node) ? 'an object without a list of children' : describe(node)}`,
      );
    }
    const start = position;
    const label = checkLabel(node.label, start);
    if (node.children.length === 0) refuse(`the node ${describe(label)} has no children`);
    if (depth === MAX_DEPTH) refuse(`the tree is more than ${MAX_DEPTH} nodes deep; does it contain itself?`);
    const children: Constituent[] = [];
    for (const child of node.children)
      children.push(typeof child === 'string' ? readWord(child) : readNode(child, depth + 1));
    if (children.length > 1) return { start, end: position, stack: [label], children };
    if (children[0].stack.push(label) <= MAX_STACK) return children[0];
    throw new InputError(`more than ${MAX_STACK} nodes cover the same words`, { position: start });
  };
  const root = readNode(tree, 0);
  if (position < words.length)
    refuse(`the input has ${count(words.length, 'word')} but the tree has ${position}`);
  return root;
}

/** In preorder. */
export function constituentsOf(root: Constituent, found: Constituent[] = []): Constituent[] {
  found.push(root);
  for (const child of root.children) constituentsOf(child, found);
  return found;
}

export const isWord = ({ children }: Constituent): boolean => children.length === 0;
