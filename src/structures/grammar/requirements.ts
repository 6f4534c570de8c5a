// Reads the brackets that users ask for, and encodes them as `Grammar.constrain` in the core reads them.

import { InputError } from '../../../bindings/errors';
import { checkKeys, isWithin } from '../../base/checks';
import { count, describe, isRecord } from '../../base/values';
import { isStack, Kind, type Production, type Use, WORD } from './productions';
import type { Symbols } from './symbols';

/** A span that must be a node. Of the productions before `limit`, only those in `slots` may cover it. */
export interface Requirement {
  readonly start: number;
  readonly end: number;
  readonly limit: number;
  readonly slots: readonly number[];
}

/** Productions are in order of kind, so this is where those after `kind` begin. */
const endOfKind = (productions: readonly Production[], kind: number): number =>
  productions.filter((production) => production[0] <= kind).length;

export function encodeRequirements(requirements: readonly Requirement[]): number[] {
  const words = requirements.flatMap(({ start, end, limit, slots }) => [
    start,
    end,
    limit,
    slots.length,
    ...slots,
  ]);
  return [words.length].concat(words);
}

/** What no tree obeys: nothing may cover the first word. */
export const impossible = ({ productions }: Symbols): Requirement[] => [
  { start: 0, end: 1, limit: productions.length, slots: [] },
];

/** What only the tree with these uses obeys. Each must have a slot. */
export function requireTree(symbols: Symbols, uses: readonly Use[]): Requirement[] {
  const [stacks, partials] = [Kind.root, Kind.partial].map((kind) => endOfKind(symbols.productions, kind));
  return uses.flatMap(({ production, start, end }): Requirement[] => {
    if (isStack(production))
      return [{ start, end, limit: partials, slots: [symbols.slotOf(production) as number] }];
    return production[0] === Kind.partial ? [{ start, end, limit: stacks, slots: [] }] : [];
  });
}

function checkBracket(bracket: unknown, length: number): { start: number; end: number; label: unknown } {
  if (!isRecord(bracket))
    throw new InputError(`a bracket is { start, end, label? }, not ${describe(bracket)}`);
  // `marginals` gives brackets with their probability, which may be passed back as they are.
  const { start, end, label } = checkKeys(bracket, ['start', 'end', 'label', 'probability'], 'a bracket');
  if (isWithin(start, 0, length) && isWithin(end, start + 1, length)) return { start, end, label };
  throw new InputError(
    `a bracket needs whole numbers with 0 ≤ start < end ≤ ${length} for ${count(length, 'word')}, not ${describe(start)} and ${describe(end)}`,
  );
}

/** `idOf` may answer `WORD` for a label that the word at that position has whatever the tree. */
export function requireBrackets(
  { productions }: Symbols,
  brackets: unknown,
  length: number,
  idOf: (label: unknown, start: number, end: number) => number,
): Requirement[] {
  if (!Array.isArray(brackets))
    throw new InputError(
      `allowed and required must each be a list of brackets, { start, end, label? }, not ${describe(brackets)}`,
    );
  const limit = endOfKind(productions, Kind.partial);
  const stacks = productions.filter(isStack);
  return Array.from(brackets, (bracket) => {
    const { start, end, label } = checkBracket(bracket, length);
    const id = label === undefined ? undefined : idOf(label, start, end);
    const fits = (stack: Production): boolean =>
      id === undefined ? stack.at(-1) !== WORD : stack.includes(id, 1);
    return { start, end, limit, slots: [...stacks.keys()].filter((slot) => fits(stacks[slot])) };
  });
}
