// Reads what users say of sets of labels: outputs, constraints and costs.

import { InputError, optionError } from '../../../bindings/errors';
import { checkKeys, type IdOf } from '../constraints';
import { checkLabel } from '../labels';
import { Spellings } from '../spellings';
import { describe, isRecord } from '../values';

const MAX_COST = 1e6;

/** A label that is listed twice counts once. */
export function checkLabelSet(output: unknown, name = 'output'): Set<string> {
  if (Array.isArray(output)) return new Set(Array.from(output, (label) => checkLabel(label)));
  throw new InputError(`${name} must be an array of the labels that apply, not ${describe(output)}`);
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
  if (!isRecord(known)) {
    throw new InputError(
      `what is known must be the whole set, as an array, or an object such as { label: true }, not ${describe(known)}`,
    );
  }
  const [absent, present]: number[][] = [[], []];
  for (const [label, applies] of Object.entries(known)) {
    if (typeof applies !== 'boolean')
      throw new InputError(
        `the label ${describe(label)} must be known as true or false, not ${describe(applies)}`,
      );
    (applies ? present : absent).push(idOf(label));
  }
  return encodeLimits(undefined, absent, present);
}

/** The `costs` option, as a row for missed labels and a row for spurious ones. */
export function costRows(costs: unknown, labels: readonly string[]): Float32Array[] {
  const given = checkKeys(costs, ['missed', 'spurious'], 'the costs of multilabel()');
  const ids = new Spellings(labels);
  return ['missed', 'spurious'].map((name) => {
    const checked = (cost: unknown): number => {
      if (typeof cost === 'number' && cost >= 0 && cost <= MAX_COST) return cost;
      throw optionError(`a cost must be a number from 0 to ${MAX_COST}, but ${name} has ${describe(cost)}`);
    };
    const entry = given[name] === undefined ? 1 : given[name];
    const row = new Float32Array(labels.length).fill(isRecord(entry) ? 1 : checked(entry));
    for (const [label, cost] of isRecord(entry) ? Object.entries(entry) : []) {
      const id = ids.find(label);
      if (id === undefined)
        throw optionError(`costs names the label ${describe(label)}, which the data does not have`);
      row[id] = checked(cost);
    }
    return row;
  });
}
