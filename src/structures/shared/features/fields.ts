// Whether the value under a name is a number or a category. A form sends all as strings, and JSON a postcode as a number.

import { InputError } from '../../../../bindings/errors';
import { describe } from '../../../base/values';
import { numberIn } from '../../../text/numerals';
import type { Fields, Scales } from '../../feature-table';
import { daysIn } from './days';

/** As R, pandas, Weka, Stata, databases, spreadsheets and people write it. */
const MISSING =
  /^\s*(?:(?:[-–—?.]|--|#?n\/?a|n\.a\.|<na>|na[nt]|null|none|nil|unknown|missing|undefined|\\N)\s*)?$/i;

/** As a form or a file sends what training had as a boolean. */
const TRUE = /^true$/i;

/** Whether this is how people write that a number is not known. */
export const saysMissing = (text: string): boolean => MISSING.test(text);

/** The fields as training found them. */
export function savedFields({ columns = [], categories }: Scales): Fields {
  const categorical = new Set(categories);
  const numeric = new Set(columns.flatMap(({ key, hasWords }) => (hasWords ? [] : [key])));
  const scaled = new Set(columns.map(({ key }) => key));
  const dates = new Set(columns.flatMap(({ key, isDate }) => (isDate ? [key] : [])));
  return {
    numberOf(name: string, text: string): number | undefined {
      if (categorical.has(name)) return undefined;
      if (!scaled.has(name)) return numberIn(text) ?? (TRUE.test(text) ? 1 : undefined);
      const number = numberIn(text) ?? (dates.has(name) ? daysIn(text) : undefined);
      if (number !== undefined || !numeric.has(name) || saysMissing(text)) return number;
      // A form may pad a month or an hour with zeros.
      if (/^\s*[+-]?\d{1,99}(\.\d*)?\s*$/.test(text)) return Number(text);
      const kind = dates.has(name) ? 'a date like 2024-01-31' : 'a number';
      throw new InputError(
        `feature ${describe(name)} was ${kind} in training, and ${describe(text)} is none`,
      );
    },
    isCategory: (name) => categorical.size > 0 && categorical.has(name),
  };
}
