// CRFsuite ends a name at its first colon and takes what follows for 0 unless it is a number. Here a field
// has a value only if it ends in one, and what could be meant either way is an error.
import { InputError } from '../../../bindings/errors';
import { parseDecimal, resemblesNumber } from '../../base/decimals';
import { describe } from '../../base/values';

export type Item = string[] | Record<string, number>;

const ENDS_IN_TIME = /(^|[=:|/ ])([01]?\d|2[0-4])(:[0-5]\d){1,2}$/;

export const unescapeField = (field: string): string =>
  field.includes('\\') ? field.replace(/\\([:\\])/g, '$1') : field;

export const escapeField = (name: string): string => name.replace(/[:\\]/g, '\\$&');

/** The index of the last colon that is not escaped, or -1. */
function lastSeparator(field: string): number {
  if (!field.includes('\\')) return field.lastIndexOf(':');
  let last = -1;
  for (let i = 0; i < field.length; i++) {
    if (field[i] === '\\') i++;
    else if (field[i] === ':') last = i;
  }
  return last;
}

function parseField(field: string, namesAreIndices: boolean): [name: string, value: number] {
  const colon = lastSeparator(field);
  if (colon <= 0) return [unescapeField(field), 1];
  const name = field.slice(0, colon);
  const written = field.slice(colon + 1).trim();
  const value = written === '' ? 1 : parseDecimal(written);
  const refuse = (doubt: string, asValue: string): InputError =>
    new InputError(
      `${describe(field)} ${doubt}; if it is all text, write the colon as \\: and if it has a value, ${asValue}`,
    );
  if (value === undefined && !resemblesNumber(written)) return [unescapeField(field), 1];
  if (value === undefined || !Number.isFinite(value)) {
    throw refuse('ends in a number that cannot be used', 'make that finite and write it like 1234.5');
  }
  if (!namesAreIndices && ENDS_IN_TIME.test(field)) {
    throw refuse(`ends like a time of day, which CRFsuite takes for the value ${value}`, `write ${value}.0`);
  }
  return [unescapeField(name), value];
}

/** The attributes of one line: their names if every value is 1, and otherwise their summed values by name. */
export function parseItem(fields: readonly string[], namesAreIndices: boolean): Item {
  const pairs = fields.map((field) => parseField(field, namesAreIndices));
  if (pairs.every(([, value]) => value === 1)) return pairs.map(([name]) => name);
  const sums = new Map<string, number>();
  for (const [name, value] of pairs) sums.set(name, (sums.get(name) ?? 0) + value);
  return Object.fromEntries(sums);
}
