// Which labels are joined. New labels go last, so the edges of a model that is adapted keep their numbers.

import type { Options, Schema } from '../contract';
import type { MultilabelOptions } from './types';

export type EdgeKind = NonNullable<MultilabelOptions['edges']>;
export type Edge = readonly [number, number];

export const MAX_LABELS: Readonly<Record<EdgeKind, number>> = { none: 100_000, tree: 1000, all: 100 };

export function edgesOf(
  { edges }: Options,
  { labels, details }: Pick<Schema, 'labels' | 'details'>,
): readonly Edge[] {
  if (edges !== 'all') return (details?.tree ?? []) as Edge[];
  return labels.flatMap((_, second) => Array.from({ length: second }, (_, first): Edge => [first, second]));
}

/** Each edge of a tree must lead to a label that none before has touched, which rules out cycles. */
export function checkDetails({ labels, details }: Schema, { edges = 'none' }: Options): void {
  if (labels.length > MAX_LABELS[edges as EdgeKind]) throw new Error('it has too many labels for its edges');
  if (edges !== 'tree' && details === undefined) return;
  const { tree, ...others } = details ?? {};
  const reached = new Set<unknown>();
  const isLabel = (id: unknown): boolean => Number.isInteger(id) && labels[id as number] !== undefined;
  const isBranch = (edge: unknown): boolean => {
    if (!Array.isArray(edge) || edge.length !== 2 || !edge.every(isLabel)) return false;
    const isNew = !reached.add(edge[0]).has(edge[1]);
    reached.add(edge[1]);
    return isNew;
  };
  if (edges !== 'tree' || Object.keys(others).length > 0 || !Array.isArray(tree) || !tree.every(isBranch))
    throw new Error('its tree of labels is ill-formed');
}
