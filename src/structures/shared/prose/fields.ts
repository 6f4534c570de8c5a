// The values within an input that can be text, by the names that `Features` gives their fields.

import { isRecord } from '../../../base/values';
import { normalForm } from '../../../text/normal-form';

/** The field of an input that is a string itself. */
export const WHOLE_INPUT = '';

/** JSON may give the text "42" as a number. */
type Cell = string | number;
type Visit = (field: string, value: Cell) => void;

const isCell = (value: unknown): value is Cell => typeof value === 'string' || Number.isFinite(value);

/** The input must hold no cycle. The names are as they were given. */
export function forEachCell(input: unknown, visit: Visit, prefix = ''): void {
  if (!isRecord(input)) return;
  for (const key of Object.keys(input)) {
    const value = input[key];
    if (isCell(value)) visit(prefix + key, value);
    else if (typeof value === 'object') forEachCell(value, visit, `${prefix + key}:`);
  }
}

/** Visits the values of these fields, which are in normal form, and gives the input without them. */
export function takeTexts(
  input: unknown,
  fields: readonly string[],
  visit: (field: string, text: string) => void,
  prefix = '',
): unknown {
  if (!isRecord(input)) return input;
  const rest = { ...input };
  for (const key of Object.keys(rest)) {
    const [field, value] = [normalForm(prefix + key), rest[key]];
    if (isCell(value) && fields.includes(field)) {
      visit(field, String(value));
      rest[key] = null;
    } else if (typeof value === 'object' && fields.some((name) => name.startsWith(`${field}:`)))
      rest[key] = takeTexts(value, fields, visit, `${field}:`);
  }
  return rest;
}
