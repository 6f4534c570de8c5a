// Reads what users say of sets of labels: outputs, constraints and costs.

import { InputError } from '../../../bindings/errors';
import { checkKeys, mustBe } from '../../base/checks';
import { describe, isRecord } from '../../base/values';
import { checkLabel, type IdOf } from '../../inference/shared/choices';

/** A label that is listed twice counts once. */
export function checkLabelSet(output: unknown, name = 'output'): Set<string> {
  if (Array.isArray(output)) return new Set(Array.from(output, (label) => checkLabel(label)));
  throw mustBe(name, 'an array of the labels that apply', output);
}

/** One label or a list of them; `undefined` if there is neither. */
export function readListed(listed: unknown, name: string): Set<string> | undefined {
  if (listed === undefined || listed === null) return undefined;
  return checkLabelSet(typeof listed === 'string' ? [listed] : listed, name);
}

/** As `LabelSets.constrain` in the core reads it. */
export function encodeLimits(
  allowed: readonly number[] | undefined,
  forbidden: readonly number[],
  required: readonly number[],
): number[] {
  return [
    allowed?.length ?? -1,
    ...(allowed ?? []),
    forbidden.length,
    ...forbidden,
    required.length,
    ...required,
  ];
}

export function encodeConstraints(constraints: unknown, idOf: IdOf): number[] {
  const given = checkKeys(constraints, ['allowed', 'forbidden', 'required'], 'the constraints');
  const allowed = readListed(given.allowed, 'allowed');
  const required = [...(readListed(given.required, 'required') ?? [])];
  const forbidden = readListed(given.forbidden, 'forbidden');
  const idsOf = (labels: Iterable<string>): number[] => Array.from(labels, (label) => idOf(label));
  const [open, shut] = [allowed && new Set(idsOf(allowed)), new Set(idsOf(forbidden ?? []))];
  const barred = required.find((label) => open?.has(idOf(label)) === false || shut.has(idOf(label)));
  if (barred !== undefined)
    throw new InputError(`the label ${describe(barred)} is required, but not allowed`);
  return encodeLimits(open && [...open], [...shut], idsOf(required));
}

/** A whole set, or an object that says of some labels whether they apply. */
export function encodeKnown(known: unknown, idOf: IdOf): number[] {
  if (Array.isArray(known)) {
    const ids = Array.from(known, (label) => idOf(label));
    return encodeLimits(ids, [], ids);
  }
  if (!isRecord(known))
    throw mustBe('what is known', 'the whole set, as an array, or an object such as { label: true }', known);
  const [absent, present]: number[][] = [[], []];
  for (const [label, applies] of Object.entries(known)) {
    if (typeof applies !== 'boolean')
      throw mustBe(`the label ${describe(label)}`, 'known as true or false', applies);
    (applies ? present : absent).push(idOf(label));
  }
  return encodeLimits(undefined, absent, present);
}
