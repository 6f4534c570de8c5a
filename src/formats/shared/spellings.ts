// Names and categories that people spell in several ways.
import { lowerCase, normalForm } from '../../text/normal-form';

/** NFKC also turns full-width letters and digits into ordinary ones. */
export const plain = (text: string): string => normalForm(text).normalize('NFKC');

/** What `Unit Price`, `unit_price` and `unitPrice` share. */
export const nameKey = (name: string): string => lowerCase(plain(name)).replace(/[\s_.-]/g, '');

/** Finds a name as it is, or else the only one that differs from it in letter case or spacing. */
export function nameFinder(indices: ReadonlyMap<string, number>): (name: string) => number | undefined {
  const alike = new Map<string, number | undefined>();
  for (const [name, index] of indices) alike.set(nameKey(name), alike.has(nameKey(name)) ? undefined : index);
  return (name) => indices.get(name) ?? alike.get(nameKey(name));
}

/** What `TRUE` and `true`, `1` and `1.0`, or `>50K` and `>50K.` share. Case tells short codes apart, as `Aa` and `AA`. */
function categoryKey(value: string): string {
  const key = plain(value)
    .replace(/\s+/g, ' ')
    .replace(/(?<=^-?\d+)\.0+$|(?<=[\p{L}\d])\.$/u, '');
  return key.length > 2 || /^no$/i.test(key) ? lowerCase(key) : key;
}

/** One spelling of each category: the `known` one, or else the commonest. */
export function chooseSpellings(
  counts: ReadonlyMap<string, number>,
  known: readonly string[] = [],
): string[] {
  const chosen = new Map(known.map((value) => [categoryKey(value), value]));
  for (const [value] of [...counts].sort(([, a], [, b]) => b - a))
    if (!chosen.has(categoryKey(value))) chosen.set(categoryKey(value), value);
  return [...chosen.values()];
}

/** Respells a value as the one of `values` that it stands for, if any. */
export function respelling(values: readonly string[]): (value: string) => string {
  const exact = new Map(values.map((value) => [value, value]));
  const byKey = new Map(values.map((value) => [categoryKey(value), value]));
  return (value) => exact.get(value) ?? byKey.get(categoryKey(value)) ?? value;
}
