import type { Format } from '../../formats/format';
import { tell } from '../terminal/terminal';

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
