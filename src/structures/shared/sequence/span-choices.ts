// Turns "exactly this span" into limits on the labels in it and beside it.

import { InputError } from '../../../../bindings/errors';
import { checkKeys } from '../../../base/checks';
import { count, describe, describeSome } from '../../../base/values';
import { type Choices, checkLabel } from '../../../inference/shared/choices';
import { OUTSIDE, type Tag } from '../../../text/schemes/scheme';
import { Spellings } from '../../../text/spellings';

const idsWhere = <T>(items: readonly T[], holds: (item: T) => boolean): number[] =>
  items.flatMap((item, id) => (holds(item) ? [id] : []));

/** The ids for the position before a span, for each of its positions, and for the one after. */
interface Pattern {
  readonly before: number[] | null;
  readonly inside: (isFirst: boolean, isLast: boolean) => number[];
  readonly after: number[] | null;
}

/** The span of a label that has no role is a whole run of it. */
function runPatterns(label: string, labels: readonly string[]): Pattern[] {
  const others = idsWhere(labels, (other) => other !== label);
  const own = [labels.indexOf(label)];
  return [{ before: others, inside: () => own, after: others }];
}

/** As `chunksOf` reads labels: each end of a chunk is marked by its own tag, or else by its neighbour's. */
function chunkPatterns(type: string, tags: readonly Tag[]): Pattern[] {
  const roles = tags.map((tag) => (tag.type === type ? tag.role : 'O'));
  const having = (some: string, others: string): number[] =>
    idsWhere(roles, (role) => some.includes(role) && others.includes(role));
  const starts = [
    { first: 'BS', before: null },
    { first: 'IE', before: idsWhere(roles, (role) => !'BI'.includes(role)) },
  ];
  const ends = [
    { last: 'ES', after: null },
    { last: 'BI', after: idsWhere(roles, (role) => !'IE'.includes(role)) },
  ];
  return starts.flatMap(({ first, before }) =>
    ends.map(({ last, after }): Pattern => {
      const inside: Pattern['inside'] = (isFirst, isLast) =>
        having(isFirst ? first : 'IE', isLast ? last : 'BI');
      return { before, inside, after };
    }),
  );
}

function patternsOf(label: string, labels: readonly string[], tags: readonly Tag[]): Pattern[] {
  const names = tags.map((tag, id) => (tag === OUTSIDE ? labels[id] : tag.type));
  const name = names[new Spellings(names).find(label) ?? -1];
  if (name === undefined)
    throw new InputError(
      `the span's label ${describe(label)} is not one of ${describeSome([...new Set(names)])}`,
    );
  const isType = tags.some((tag) => tag !== OUTSIDE && tag.type === name);
  return isType ? chunkPatterns(name, tags) : runPatterns(name, labels);
}

/** The ways, which exclude each other, in which an output has exactly the span `{ start, end, label }`. */
export function spanChoices(
  span: unknown,
  length: number,
  labels: readonly string[],
  tags: readonly Tag[],
): Choices[] {
  const fields = checkKeys(span, ['start', 'end', 'label', 'text'], 'a span');
  const { start, end } = fields as { start: number; end: number };
  if (!(Number.isInteger(start) && Number.isInteger(end) && start >= 0 && start < end && end <= length)) {
    throw new InputError(
      `a span needs whole numbers with 0 ≤ start < end ≤ ${length}, as the input has ${count(length, 'position')}, ` +
        `not start ${describe(start)} and end ${describe(end)}`,
    );
  }
  const patterns = patternsOf(checkLabel(fields.label), labels, tags);
  const ways = patterns.map(({ before, inside, after }): Choices => {
    const choices: [number, number[]][] = [];
    const middle = inside(false, false);
    if (before !== null && start > 0) choices.push([start - 1, before]);
    for (let at = start; at < end; at++)
      choices.push([at, at === start || at === end - 1 ? inside(at === start, at === end - 1) : middle]);
    if (after !== null && end < length) choices.push([end, after]);
    return choices;
  });
  return ways.filter((choices) => choices.every(([, ids]) => ids.length > 0));
}
