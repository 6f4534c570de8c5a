// Which attributes of an ARFF file are labels.

import { InputError, optionError } from '../../bindings/errors';
import { suggest } from '../structures/option-specs';
import { count, describe } from '../structures/values';
import type { Attribute, Header } from './arff-table';
import type { DataLayout, FormatOptions } from './types';

export interface ArffLayout extends DataLayout {
  /** Whether each of `labels` is a label that applies or not. Otherwise there is one, whose value is the label. */
  readonly multilabel: boolean;
  readonly labels: readonly string[];
  readonly features: readonly string[];
}

const TRUTHS: ReadonlyMap<string, boolean> = new Map([
  ['0', false],
  ['1', true],
  ['false', false],
  ['true', true],
  ['no', false],
  ['yes', true],
]);

const REMEDY =
  'name them with labelColumn, labelColumns or labelCount (--label-column, --label-columns or --label-count)';

/** Whether a value says that its label applies, if it says either. */
export const truthOf = (value: string): boolean | undefined => TRUTHS.get(value.toLowerCase());

export const isBinary = ({ values }: Attribute): boolean =>
  values.size === 2 && values.has('0') && values.has('1');

const inHeader = ({ file }: Header, line: number, reason: string): InputError =>
  new InputError(reason, { file, line });

export function attributeNamed(header: Header, name: string, purpose: string): number {
  const index = header.indices.get(name);
  if (index !== undefined) return index;
  const hint = suggest(name, [...header.indices.keys()].slice(0, 1000)).replace(
    /^(choose from.{200}).*/s,
    '$1…',
  );
  throw inHeader(header, header.lines.length, `there is no attribute ${describe(name)} ${purpose}; ${hint}`);
}

/** As MEKA counts: the first `n`, or the last `−n`. */
function counted(header: Header, n: number): readonly Attribute[] {
  const { attributes, lines } = header;
  if (n !== 0 && Math.abs(n) <= attributes.length)
    return n > 0 ? attributes.slice(0, n) : attributes.slice(n);
  throw inHeader(
    header,
    lines.length,
    `${Math.abs(n)} of ${count(attributes.length, 'attribute')} cannot be the labels`,
  );
}

/** The last attribute; or the run of {0,1} attributes at the end, if no other is nominal. */
function assumed(header: Header, multilabel: boolean | undefined): readonly Attribute[] {
  const { attributes } = header;
  const last = attributes[attributes.length - 1];
  const start = attributes.findLastIndex((attribute) => !isBinary(attribute)) + 1;
  const run = attributes.slice(start);
  if (last.type === 'numeric')
    throw inHeader(
      header,
      last.line,
      `the last attribute, ${describe(last.name)}, is a number, so it is unclear which are labels; ${REMEDY}`,
    );
  if (multilabel === false || run.length < 2) return [last];
  if (start > 0 && attributes.slice(0, start).every(({ type }) => type !== 'nominal')) return run;
  throw inHeader(
    header,
    run[0].line,
    `the last ${run.length} attributes are {0,1}, and it is unclear which are labels; ${REMEDY}`,
  );
}

function chosen(
  header: Header,
  { labelColumn, labelColumns, labelCount }: FormatOptions,
): readonly Attribute[] | undefined {
  if ([labelColumn, labelColumns, labelCount].filter((given) => given !== undefined).length > 1)
    throw optionError('give only one of labelColumn, labelColumns and labelCount');
  if (labelCount !== undefined) return counted(header, labelCount);
  const names = labelColumns ?? (labelColumn === undefined ? undefined : [labelColumn]);
  return names?.map((name) => header.attributes[attributeNamed(header, name, 'for the labels')]);
}

/** By the options; or else as in training; or else by `-C` in the relation's name; or else by the attributes' types. */
export function layoutOf(header: Header, options: FormatOptions): ArffLayout {
  const trained = options.layout as ArffLayout | undefined;
  const given = chosen(header, options);
  if (trained !== undefined && given === undefined) return trained;
  const meka = /[\s:'"]-C\s*(-?\d+)/.exec(header.relation);
  const wantsSets = options.structure === undefined ? undefined : options.structure === 'multilabel';
  const attributes = given ?? (meka ? counted(header, Number(meka[1])) : assumed(header, wantsSets));
  const multilabel = wantsSets ?? (attributes.length > 1 || options.labelColumns !== undefined);
  if (!multilabel && attributes.length > 1)
    throw inHeader(
      header,
      attributes[0].line,
      `${attributes.length} attributes are labels, so this is data for multilabel`,
    );
  const other = attributes.find(({ values }) => [...values].some((value) => truthOf(value) === undefined));
  if (multilabel && other !== undefined)
    throw inHeader(
      header,
      other.line,
      `one of several labels must be {0,1}, but ${describe(other.name)} has other values`,
    );
  const labels = new Set(attributes.map(({ name }) => name));
  const features = trained?.features ?? [...header.indices.keys()];
  return {
    format: 'arff',
    multilabel,
    labels: [...labels],
    features: features.filter((name) => !labels.has(name)),
  };
}
