// The strings within an input, by the names that `Features` gives their fields.

import { isRecord } from '../values';

/** The field of an input that is a string itself. */
export const WHOLE_INPUT = '';

type Visit = (field: string, value: string) => void;

/** The input must hold no cycle. */
export function forEachString(input: unknown, visit: Visit, prefix = ''): void {
  if (!isRecord(input)) return;
  for (const key of Object.keys(input)) {
    const value = input[key];
    if (typeof value === 'string') visit(prefix + key, value);
    else if (typeof value === 'object') forEachString(value, visit, `${prefix + key}:`);
  }
}

/** Visits the strings of these fields, and gives the input without them. */
export function takeStrings(input: unknown, fields: readonly string[], visit: Visit, prefix = ''): unknown {
  if (!isRecord(input)) return input;
  const rest = { ...input };
  for (const key of Object.keys(rest)) {
    const [field, value] = [prefix + key, rest[key]];
    if (typeof value === 'string' && fields.includes(field)) {
      visit(field, value);
      rest[key] = null;
    } else if (typeof value === 'object' && fields.some((name) => name.startsWith(`${field}:`)))
      rest[key] = takeStrings(value, fields, visit, `${field}:`);
  }
  return rest;
}
