// True labels that a model lacks, which show that they are spelled in another way or come from the wrong column.

import { InputError } from '../../bindings/errors';
import { describeSome } from '../base/values';
import type { Evaluation } from '../structures/types';

/** The kinds whose evaluation goes by the model's own labels. */
const KINDS = new Set(['multiclass', 'multilabel', 'tagger', 'chain', 'graph', 'extractor']);

interface Labelled {
  readonly kind: string;
  readonly labels: readonly string[];
}

export function unseenLabels({ kind, labels }: Labelled, evaluation: Evaluation): Evaluation['perLabel'] {
  if (!KINDS.has(kind)) return [];
  // A chunk is scored under its label without a prefix.
  const areChunks = 'unit' in evaluation && evaluation.unit === 'chunk';
  const known = new Set(labels);
  const isKnown = (label: string): boolean =>
    known.has(label) || (areChunks && labels.some((tag) => tag.includes(label)));
  return evaluation.perLabel.filter(
    ({ label, support, predicted }) => support > 0 && predicted === 0 && !isKnown(label),
  );
}

/** Refuses examples that have `fewest` true labels or more, and none of the model's. */
export function requireSeenLabel(model: Labelled, evaluation: Evaluation, fewest: number): void {
  const unseen = unseenLabels(model, evaluation);
  if (unseen.reduce((sum, { support }) => sum + support, 0) < fewest) return;
  if (unseen.length < evaluation.perLabel.filter(({ support }) => support > 0).length) return;
  throw new InputError(
    `the model has none of these labels (${describeSome(unseen.map(({ label }) => label))}); its own are ` +
      `${describeSome(model.labels)}, so check their spelling and their column`,
  );
}
