// From the cells of an ARFF row to an input and an output.

import { InputError } from '../../bindings/errors';
import { describe } from '../structures/values';
import { type Cell, cellOf, isMissing } from './arff-cells';
import { type ArffLayout, attributeNamed, isBinary, truthOf } from './arff-layout';
import type { Attribute, Header, Row } from './arff-table';
import { parseDecimal } from './numbers';

export type ArffInput = Record<string, number | string>;

export function numberIn({ text }: Cell, what: () => string): number {
  const value = parseDecimal(text);
  if (value !== undefined && Number.isFinite(value)) return value;
  throw new InputError(`${what()} must be a finite number, written like 1234.5, not ${describe(text)}`);
}

/** A number or a category. As in a table, `''` is a value that is missing. */
function valueIn(cell: Cell, attribute: Attribute): number | string {
  const { name, type, values } = attribute;
  if (isMissing(cell)) return '';
  if (type === 'numeric') return numberIn(cell, () => `the attribute ${describe(name)}`);
  if (type === 'nominal' && !values.has(cell.text))
    throw new InputError(`${describe(cell.text)} is not among the values declared for ${describe(name)}`);
  return cell.text;
}

/** What a sparse row means by leaving the attribute out. */
export function omitted({ type, values: [first] }: Attribute): Cell {
  return type === 'text' ? { text: '', written: '?' } : cellOf(first ?? '0');
}

/** Reads some attributes of rows, in a time that goes by the cells of a sparse row. What `read` makes 0 is left out. */
function reader(
  { attributes }: Header,
  indices: readonly number[],
  read: (cell: Cell, attribute: Attribute) => number | string,
): (row: Row) => [name: string, value: number | string][] {
  const wanted = new Set(indices);
  const implied = indices.filter(
    (index) => attributes[index].type === 'text' || read(omitted(attributes[index]), attributes[index]) !== 0,
  );
  return ({ cells }) => {
    const entries: [string, number | string][] = [];
    const add = (cell: Cell, index: number): void => {
      const value = wanted.has(index) ? read(cell, attributes[index]) : 0;
      if (value !== 0) entries.push([attributes[index].name, value]);
    };
    cells.forEach(add);
    for (const index of implied) if (!cells.has(index)) add(omitted(attributes[index]), index);
    return entries;
  };
}

/** An attribute of {0,1} is a number, so that a bag of words stays sparse. */
export function inputReader(header: Header, { features }: ArffLayout): (row: Row) => ArffInput {
  const indices = features.map((name) => attributeNamed(header, name, 'as in the training data'));
  const entriesOf = reader(header, indices, (cell, attribute) => {
    const value = valueIn(cell, attribute);
    return value !== '' && isBinary(attribute) ? Number(value) : value;
  });
  return (row) => Object.fromEntries(entriesOf(row));
}

function labelIn(cell: Cell, attribute: Attribute): string {
  if (isMissing(cell)) throw new InputError(`the label ${describe(attribute.name)} is missing`);
  return String(valueIn(cell, attribute));
}

export function outputReader(
  header: Header,
  { labels, multilabel }: ArffLayout,
): (row: Row) => string | string[] {
  const indices = labels.map((name) => attributeNamed(header, name, 'for the labels'));
  if (!multilabel) {
    const attribute = header.attributes[indices[0]];
    return ({ cells }) => labelIn(cells.get(indices[0]) ?? omitted(attribute), attribute);
  }
  const entriesOf = reader(header, indices, (cell, attribute) => {
    const applies = truthOf(labelIn(cell, attribute));
    if (applies !== undefined) return Number(applies);
    throw new InputError(`the label ${describe(attribute.name)} must be 0 or 1, not ${describe(cell.text)}`);
  });
  return (row) => entriesOf(row).map(([name]) => name);
}
