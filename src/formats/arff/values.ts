// From the cells of an ARFF row to an input and an output.

import { InputError } from '../../../bindings/errors';
import { parseDecimal } from '../../base/decimals';
import { describe } from '../../base/values';
import { declareCategories } from '../../structures/shared/features/declared';
import { numberIn } from '../../text/numerals';
import { type Cell, cellOf, MISSING, textIn } from './cells';
import { type ArffLayout, attributesNamed, isBinary, truthOf } from './layout';
import type { Attribute, Header, Row } from './table';

export type ArffInput = Record<string, number | string | null>;

type CellReader = (cell: Cell) => number | string | null;

export function readNumber(cell: Cell, what: string): number {
  const value = numberIn(cell) ?? parseDecimal(textIn(cell));
  if (value !== undefined && Number.isFinite(value)) return value;
  throw new InputError(`${what} must be a finite number, written like 1234.5, not ${describe(textIn(cell))}`);
}

/** Reads a number or a category that is not missing. */
function valueReader({ name, type, values }: Attribute): (cell: Cell) => number | string {
  const what = `the attribute ${describe(name)}`;
  if (type === 'numeric') return (cell) => readNumber(cell, what);
  return (cell) => {
    const text = textIn(cell);
    if (type === 'text' || values.has(text)) return text;
    throw new InputError(`${describe(text)} is not among the values declared for ${describe(name)}`);
  };
}

const mayHoldNumerals = ({ type, isDate, values }: Attribute): boolean =>
  (type === 'text' && !isDate) || [...values].some((value) => /\d/.test(value));

/** What a sparse row means by leaving the attribute out. */
export const omitted = ({ type, values: [first] }: Attribute): Cell =>
  type === 'text' ? MISSING : cellOf(first ?? '0');

/** An attribute of {0,1} is a number whose zeros are left out, so that a bag of words stays sparse. */
export function inputReader(header: Header, { features, isSparse }: ArffLayout): (row: Row) => ArffInput {
  const gap = isSparse === undefined ? '' : null;
  const fields: ({ name: string; read: CellReader; keepsZero: boolean } | undefined)[] =
    header.attributes.map(() => undefined);
  const implied: [string, number | string | null][] = [];
  const categories: string[] = [];
  for (const [i, index] of attributesNamed(header, features, 'as in the training data').entries()) {
    const attribute = header.attributes[index];
    const value = valueReader(attribute);
    const isNumber = attribute.type === 'numeric' || isBinary(attribute);
    const read: CellReader = isNumber
      ? (cell) => (cell === MISSING ? gap : Number(value(cell)))
      : (cell) => (cell === MISSING ? '' : value(cell));
    if (!isNumber && mayHoldNumerals(attribute)) categories.push(features[i]);
    const keepsZero = attribute.type === 'numeric' && isSparse === false;
    fields[index] = { name: features[i], read, keepsZero };
    const unsaid = read(omitted(attribute));
    if (unsaid !== 0 || keepsZero) implied.push([features[i], unsaid]);
  }
  const blank = Object.fromEntries(implied);
  return ({ cells, indices }) => {
    const input = { ...blank };
    for (let i = 0; i < cells.length; i++) {
      const field = fields[indices ? indices[i] : i];
      if (field === undefined) continue;
      const { name, read, keepsZero } = field;
      const value = read(cells[i]);
      if (value === 0 && !keepsZero) delete input[name];
      else if (name === '__proto__')
        Object.defineProperty(input, name, { value, enumerable: true, writable: true, configurable: true });
      else input[name] = value;
    }
    return declareCategories(input, categories);
  };
}

function labelReader(attribute: Attribute): (cell: Cell) => string {
  const read = valueReader(attribute);
  return (cell) => {
    if (cell === MISSING) throw new InputError(`the label ${describe(attribute.name)} is missing`);
    return String(read(cell));
  };
}

/** The time for a sparse row goes by its cells, not by the number of labels. */
export function outputReader(
  header: Header,
  { labels, multilabel }: ArffLayout,
): (row: Row) => string | string[] {
  const targets = attributesNamed(header, labels, 'for the labels').map((index, i) => {
    const attribute = header.attributes[index];
    return { index, name: labels[i], read: labelReader(attribute), unsaid: omitted(attribute) };
  });
  if (!multilabel) {
    const [{ index, read, unsaid }] = targets;
    return ({ cells, indices }) => read(cells[indices ? indices.indexOf(index) : index] ?? unsaid);
  }
  const byIndex = new Map(targets.map((target) => [target.index, target]));
  const implied = targets.filter(({ unsaid }) => truthOf(unsaid) !== false);
  return ({ cells, indices }) => {
    const output: string[] = [];
    const add = (index: number, cell: Cell): void => {
      const target = byIndex.get(index);
      if (target === undefined) return;
      const applies = truthOf(target.read(cell));
      if (applies === undefined)
        throw new InputError(
          `the label ${describe(target.name)} must be 0 or 1, not ${describe(textIn(cell))}`,
        );
      if (applies) output.push(target.name);
    };
    if (indices === undefined) for (const { index } of targets) add(index, cells[index]);
    else {
      for (const [i, index] of indices.entries()) add(index, cells[i]);
      for (const { index, unsaid } of implied) if (!indices.includes(index)) add(index, unsaid);
    }
    return output;
  };
}
