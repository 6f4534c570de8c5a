// The rules that a tree uses, as a model file holds them. A phrase is binarised from the left: the rule
// A → B C D becomes A → A… D and A… → B C, where A… stands for the first children of an A.

import { isWithin } from '../../base/checks';
import { MAX_LABELS, MAX_RULES } from '../../inference/chart/rules';
import type { Options, Schema } from '../contract';
import { type Constituent, isWord, MAX_STACK } from './constituents';

/** In place of a label's index. */
export const WORD = -1;
export const PARTIAL = -2;

/** Five fields make so many sets. */
const MAX_SPAN_TEMPLATES = 32;

/** The lines of a word's site. */
export const WORD_ROLES = ['start', 'end', 'split'] as const;

export const Kind = { child: 0, root: 1, partial: 2, phrase: 3 } as const;

/**
 * A stack, `[child or root, lowest, ...above]`: what may cover one span, the lowest being `WORD` or the label of a
 * phrase. Or a pair, `[partial or phrase, parent, left, right]`, whose children are the tops of stacks.
 */
export type Production = readonly number[];

export interface Details extends Options {
  /** In order of kind. */
  readonly productions: readonly Production[];
  /** The commonest label of a root, which a fallback gets. */
  readonly root: number;
  /** Whether every word was an only child in training. Its parent is then its tag, and no bracket. */
  readonly hasTags: boolean;
  /** The column that always held the tag. Tags are then copied from it, and are no part of the productions. */
  readonly tagColumn?: number;
  /** The attributes of a span: for each, the fields that it joins, as bits. */
  readonly spanTemplates: readonly number[];
}

export const detailsOf = (schema: Schema): Details => schema.details as Details;

export const isStack = (production: Production): boolean => production[0] <= Kind.root;

export interface Use {
  readonly production: Production;
  readonly start: number;
  readonly end: number;
  /** The width of a pair's left child. */
  readonly leftWidth: number;
}

/** In preorder. With `dropsTags`, the lowest label over each word is left out. */
export function usesOf(root: Constituent, idOf: (label: string) => number, dropsTags: boolean): Use[] {
  const uses: Use[] = [];
  const stackOf = (node: Constituent): number[] =>
    isWord(node) ? [WORD, ...node.stack.slice(Number(dropsTags)).map(idOf)] : node.stack.map(idOf);
  const visit = ({ start, end, children }: Constituent, stack: number[], kind: number): void => {
    uses.push({ production: [kind, ...stack], start, end, leftWidth: 0 });
    const stacks = children.map(stackOf);
    const topOf = (child: number): number => stacks[child][stacks[child].length - 1];
    for (let last = children.length - 1; last > 0; last--) {
      const pairKind = last === children.length - 1 ? Kind.phrase : Kind.partial;
      const production = [pairKind, stack[0], last === 1 ? topOf(0) : PARTIAL, topOf(last)];
      uses.push({ production, start, end: children[last].end, leftWidth: children[last].start - start });
    }
    for (const [index, child] of children.entries()) visit(child, stacks[index], Kind.child);
  };
  visit(root, stackOf(root), Kind.root);
  return uses;
}

export function compareProductions(a: Production, b: Production): number {
  const at = a.findIndex((item, index) => item !== b[index]);
  return at < 0 || at >= b.length ? a.length - b.length : a[at] - b[at];
}

/** A label that could pass for anything else in a rule's name is quoted. */
const showLabel = (label: string): string =>
  /^[^\s"<\u2192\u2026]+$/.test(label) ? label : JSON.stringify(label);

/** Such as `NP → NP… PP`, or `[S VP]` for an S directly over a VP. */
export function showProduction([kind, ...ids]: Production, labels: readonly string[]): string {
  const show = (id: number): string => (id === WORD ? '<word>' : showLabel(labels[id]));
  if (kind <= Kind.root) return `${kind === Kind.root ? 'root ' : ''}[${ids.reverse().map(show).join(' ')}]`;
  const [parent, left, right] = ids;
  const partial = `${show(parent)}…`;
  return `${kind === Kind.partial ? partial : show(parent)} → ${left === PARTIAL ? partial : show(left)} ${show(right)}`;
}

function isProduction(production: unknown, labelCount: number): boolean {
  if (!Array.isArray(production) || !isWithin(production[0], Kind.child, Kind.phrase)) return false;
  const [kind, ...ids] = production;
  const least = kind <= Kind.root ? [WORD] : [0, PARTIAL, WORD];
  const fits = kind <= Kind.root ? isWithin(ids.length, 1, MAX_STACK + 1) : ids.length === 3;
  return fits && ids.every((id, index) => isWithin(id, least[index] ?? 0, labelCount - 1));
}

export function checkDetails({ details, labels, columns, resolved }: Schema): void {
  const { productions, root, hasTags, tagColumn, spanTemplates, ...unknown } = details ?? {};
  const isSound =
    Object.keys(unknown).length === 0 &&
    labels.length <= MAX_LABELS &&
    columns !== undefined &&
    resolved.templates !== undefined &&
    isWithin(root, 0, labels.length - 1) &&
    typeof hasTags === 'boolean' &&
    (tagColumn === undefined || isWithin(tagColumn, 1, columns - 1)) &&
    Array.isArray(spanTemplates) &&
    spanTemplates.length <= MAX_SPAN_TEMPLATES &&
    spanTemplates.every((template) => isWithin(template, 0, MAX_SPAN_TEMPLATES - 1)) &&
    Array.isArray(productions) &&
    productions.length <= MAX_RULES &&
    productions.every((production) => isProduction(production, labels.length)) &&
    productions.every((production, i) => i === 0 || compareProductions(productions[i - 1], production) < 0) &&
    productions.some((production) => isStack(production) && production.at(-1) !== WORD) &&
    productions.every((production) => tagColumn !== undefined || `${production}` !== `${Kind.root},${WORD}`);
  if (!isSound) throw new Error('its grammar is ill-formed');
}
