// Trees as Penn brackets: the text alone, with no opinion on what it is for.

import { InputError } from '../../../bindings/errors';
import { mustBe } from '../../base/checks';
import { describe, isRecord } from '../../base/values';
import { MAX_DEPTH } from '../../structures/grammar/constituents';
import type { Tree } from '../../structures/grammar/types';
import type { LineParser, ReadOptions } from '../format';
import { parseLines } from '../shared/line-parser';
import { FALLBACK, isTrace } from './labels';

export interface Bracketed {
  /** Without empty elements, and with its labels as they were written. The root's may be empty. */
  readonly tree: Tree;
  readonly line: number;
  /** The line of each word. */
  readonly wordLines: readonly number[];
  /** Each word as it was written, with its escapes. */
  readonly spellings: readonly string[];
}

const EMPTY_ELEMENT = '-NONE-';
/** Other kinds of space occur within the words of treebanks. */
const TOKEN = /[()]|[^() \t\f\v]+/g;
/** `\(` is always part of a word. `\)` may also be a backslash that ends one, as in `(SYM \)`. */
const ESCAPING = { opening: /[()]|(?:\\[(\\]|[^() \t\f\v])+/g, both: /[()]|(?:\\[()\\]|[^() \t\f\v])+/g };
/** `*x*` starts the notice at the top of the Penn Treebank's own files, and the Chinese one has lines of SGML. */
const COMMENT = /^\s*(#|;|%|\/\/|\*x\*|<[^()]*>\s*$)/;

const BRACKETS: Readonly<Record<string, string>> = {
  LRB: '(',
  RRB: ')',
  LSB: '[',
  RSB: ']',
  LCB: '{',
  RCB: '}',
};

const unescaped = (word: string): string =>
  word.includes('B-') || word.includes('\\')
    ? word.replace(/-([LR][RSC]B)-|\\([()/*])/g, (_, name, character) => character ?? BRACKETS[name])
    : word;

const isBalanced = (tokens: readonly string[]): boolean =>
  tokens.filter((token) => token === '(').length === tokens.filter((token) => token === ')').length;

/** Where a line is a whole tree, its brackets tell what `\)` is. Otherwise it is an escape if the file has had a `\(`. */
function escapedTokens(source: string, startsTree: boolean, hasEscapes: boolean): string[] {
  const readings = [ESCAPING.opening, ESCAPING.both].map((pattern) => source.match(pattern) ?? []);
  return (startsTree ? readings.find(isBalanced) : undefined) ?? readings[Number(hasEscapes)];
}

export const isSkipped = (line: string): boolean => COMMENT.test(line) || line.trim() === '';

export function treeParser({ file }: ReadOptions, emit: (bracketed: Bracketed) => void): LineParser {
  let current = 0;
  let spellings: string[] = [];
  let [hasEscapes, backslashHint] = [false, ''];
  const open: { node: Tree; hasContent: boolean }[] = [];
  let [line, wordLines, awaitsLabel] = [0, [] as number[], false];
  const refuse = (reason: string, at = current): never => {
    throw new InputError(reason + backslashHint, { file, line: at });
  };
  const unclosed = (where: string): never =>
    refuse(`unbalanced brackets: the tree that starts here lacks a ")" ${where}`, line);
  function add(source: string, number: number): void {
    current = number;
    if (open.length === 0 && isSkipped(source)) return;
    const hasBackslash = source.includes('\\') && /\\[()]/.test(source);
    hasEscapes ||= hasBackslash && source.includes('\\(');
    if (hasBackslash)
      backslashHint = `; if the backslash in line ${number} escapes a bracket, write -LRB- or -RRB- for the two`;
    const tokens = hasBackslash
      ? escapedTokens(source, open.length === 0, hasEscapes)
      : (source.match(TOKEN) ?? []);
    for (let at = 0; at < tokens.length; at++) {
      const token = tokens[at];
      const inner = open.at(-1);
      if (token === '(') {
        if (awaitsLabel && open.length > 1)
          unclosed(`before line ${current}, or a bracket there has no label`);
        if (open.length === MAX_DEPTH) unclosed(`or is more than ${MAX_DEPTH} brackets deep`);
        if (inner) inner.hasContent = true;
        else [line, wordLines, spellings] = [current, [], []];
        open.push({ node: { label: '', children: [] }, hasContent: false });
      } else if (token.trim() === '' && inner?.hasContent !== false) continue;
      else if (inner === undefined) {
        const earlier = line === 0 ? '' : `; does the tree from line ${line} close too early?`;
        if (token === ')') refuse(`unbalanced brackets: a ")" closes nothing${earlier}`);
        refuse(`${describe(token)} is outside any bracket${earlier || '; start a comment with #'}`);
      } else if (token === ')') {
        const { node, hasContent } = inner;
        if (!hasContent && (open.length > 1 || node.label !== ''))
          refuse(`the bracket (${node.label}) needs a label and then a word or further brackets`);
        open.pop();
        if (node.children.length > 0 && open.length > 0) open[open.length - 1].node.children.push(node);
        else if (node.children.length > 0) emit({ tree: node, line, wordLines, spellings });
      } else if (awaitsLabel) {
        if (/\s/.test(token))
          refuse(`the label ${describe(token)} holds an unusual space; use plain spaces or tabs`);
        inner.node.label = token;
      } else {
        const { label } = inner.node;
        const isEmpty =
          label === EMPTY_ELEMENT || isTrace(token, label, !inner.hasContent, tokens[at + 1] === ')');
        inner.hasContent = true;
        if (!isEmpty) {
          spellings.push(token);
          inner.node.children.push(unescaped(token));
          wordLines.push(current);
        }
      }
      awaitsLabel = token === '(';
    }
  }
  function end(): void {
    if (open.length > 0) unclosed('by the end of the file');
  }
  return { add, end };
}

export const bracketedTrees = (text: string, options: ReadOptions): Iterable<Bracketed> =>
  parseLines(text, (emit) => treeParser(options, emit));

function escaped(text: unknown, what: 'word' | 'label'): string {
  if (typeof text !== 'string') throw mustBe(`a ${what}`, 'a string', text);
  if (text.trim() === '' || (what === 'label' ? /\s/ : /[ \t-\r]/).test(text))
    throw new InputError(`a penn file cannot hold the ${what} ${describe(text)}; use jsonl`);
  return text.replaceAll('(', '-LRB-').replaceAll(')', '-RRB-');
}

function showWord(word: string, parent: string, isFirst: boolean): string {
  const text = escaped(word, 'word');
  return isTrace(text, parent, isFirst, true) ? text.replaceAll('*', '\\*') : text;
}

function showNode(node: unknown, depth: number, spellings?: Iterator<string, undefined>): string {
  if (!isRecord(node) || !Array.isArray(node.children) || node.children.length === 0)
    throw new InputError(`a tree is { label, children } with at least one child, not ${describe(node)}`);
  if (depth === MAX_DEPTH)
    throw new InputError(`the tree is more than ${MAX_DEPTH} nodes deep; does it contain itself?`);
  const parts = [escaped(node.label, 'label') + (node.fallback === true ? FALLBACK : '')];
  for (const child of node.children) {
    if (typeof child !== 'string') parts.push(showNode(child, depth + 1, spellings));
    else parts.push(spellings?.next().value ?? showWord(child, parts[0], parts.length === 1));
  }
  return `(${parts.join(' ')})`;
}

/** One line, inside the unlabelled outer bracket unless the root is a labelled one. `spellings` stand for the words. */
export function showTree(tree: unknown, spellings?: readonly string[]): string {
  const text = showNode(tree, 0, spellings?.values());
  return /^\((TOP|ROOT)(-FALLBACK)? /.test(text) ? `${text}\n` : `( ${text} )\n`;
}
