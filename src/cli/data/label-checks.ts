// Labels that show that the wrong column or the wrong file was read.

import { InputError } from '../../../bindings/errors';
import type { Model } from '../../analysis/types';
import { requireSeenLabel, unseenLabels } from '../../analysis/unseen-labels';
import { describe, describeSome } from '../../base/values';
import type { Format } from '../../formats/format';
import type { Evaluation } from '../../structures/types';
import { numberIn } from '../../text/numerals';
import { tell } from '../terminal/terminal';
import { showCount } from '../text/figures';
import type { Examples } from './examples';

/** Fewer labels than these may be all alike, or all different, in an honest small set. */
const ENOUGH = { alike: 3, toWarn: 8, different: 20 };
/** Ids may repeat now and then. */
const DISTINCT_SHARE = 0.9;
/** After so many labels that vary and repeat, the rest are not read. */
const SAMPLED_LABELS = 200;

/** The kinds whose output is a label, or a label for each position. */
const LABELLED = new Set(['multiclass', 'tagger', 'chain', 'graph']);

function likelyCause({ format, layout }: Examples): string {
  if (format.options?.labelColumn) {
    const column = layout?.labelColumn ? `the column ${describe(layout.labelColumn)}` : 'the wrong column';
    return `they may come from ${column} by mistake, so name the right one with --label-column`;
  }
  if (format.name === 'columns') return 'the last column is taken for the label, so move the right one there';
  return 'the wrong field may have been written as the label';
}

/** Refuses training data whose labels are all alike or all different, since no model can learn from it. */
export function checkTrainingLabels(examples: Examples, kind: string): void {
  if (!LABELLED.has(kind)) return;
  const distinct = new Set<string>();
  let [seen, file] = [0, ''];
  for (const [name, { example }] of examples.entries()) {
    file ||= name;
    for (const label of [example.output].flat()) {
      if (typeof label !== 'string') return;
      distinct.add(label);
      seen++;
    }
    if (seen >= SAMPLED_LABELS && distinct.size > 1 && distinct.size < DISTINCT_SHARE * seen) return;
  }
  const labels = [...distinct];
  if (labels.length === 1 && seen >= ENOUGH.alike) {
    const reason = `every label is ${describe(labels[0])}, and a model needs two classes or more`;
    throw new InputError(`${reason}; ${likelyCause(examples)}`, { file });
  }
  if (seen < ENOUGH.toWarn || labels.length < DISTINCT_SHARE * seen) return;
  const what = labels.every((label) => numberIn(label) !== undefined) ? 'ids or measurements' : 'ids or text';
  const reason = `${labels.length} of ${seen} labels differ (${describeSome(labels, 3)}), so they look like ${what}, not classes`;
  const message = `${reason}; ${likelyCause(examples)}`;
  if (seen < ENOUGH.different) tell(`warning: ${file}: ${message}`);
  else throw new InputError(`${message}; if they are classes, list them in --labels`, { file });
}

/** Refuses test data that has none of the model's labels, and warns of any that the model lacks. */
export function checkTestLabels(model: Model, evaluation: Evaluation, file: string): void {
  requireSeenLabel(model, evaluation, 1);
  const unseen = unseenLabels(model, evaluation);
  if (unseen.length === 0) return;
  const theirs = unseen.map(({ label }) => label);
  const cases = unseen.reduce((sum, { support }) => sum + support, 0);
  tell(
    `warning: ${file}: the model lacks ${showCount(unseen.length, 'label')} (${describeSome(theirs, 3)}), so it is wrong in at least ${showCount(cases, 'case')}`,
  );
}

/** Warns if a label that was learned looks like the mark of an open one: `?`, or other labels joined by `|`. */
export function warnOfOpenLabels(labels: readonly string[], { name }: Format, isPartial = false): void {
  const hasMarks = name === 'columns' || name === 'crfsuite';
  // Such a label was escaped.
  if (hasMarks && isPartial) return;
  const known = new Set(labels);
  const isList = (label: string): boolean =>
    label.includes('|') && label.split('|').every((member) => known.has(member));
  const remedy = hasMarks ? 'train with --partial' : 'use jsonl, with null for them, and --partial';
  if (known.has('?')) tell(`warning: ? was learned as a label; if it marks unknown labels, ${remedy}`);
  else if (hasMarks && labels.some(isList))
    tell(`warning: a label such as A|B was learned as it stands; if it means one of several, ${remedy}`);
}
