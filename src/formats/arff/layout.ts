// Which attributes of an ARFF file are labels.

import { InputError, optionError } from '../../../bindings/errors';
import { suggest } from '../../base/option-specs';
import { count, describe } from '../../base/values';
import type { DataLayout, FormatOptions } from '../format';
import { nameFinder } from '../shared/spellings';
import type { Attribute, Header } from './table';

export interface ArffLayout extends DataLayout {
  /** Whether each of `labels` is a label that applies or not. Otherwise there is one, whose value is the label. */
  readonly multilabel: boolean;
  readonly labels: readonly string[];
  readonly features: readonly string[];
  /** Whether zeros are left out, as the first row does. A model of release 0.2 lacks this; its missing numbers are `''`. */
  readonly isSparse?: boolean;
}

const TRUTHS: ReadonlyMap<string, boolean> = new Map([
  ['0', false],
  ['1', true],
  ['false', false],
  ['true', true],
  ['no', false],
  ['yes', true],
]);

const CLASS_NAME = /^(class|label|target|outcome|@@class@@)$/i;
const LABEL_STEM = /^(class|label|tag|target|topic|category)(?=[\d_.:-])|^y(?=\d)/i;
/** So many measurements before so many {0,1} attributes are the shape of Mulan's data, such as emotions and scene. */
const SIGNAL = { features: 50, labels: 4 };

const REMEDY =
  'name them with labelColumn, labelColumns or labelCount (--label-column, --label-columns or --label-count)';

/** Whether a value says that its label applies, if it says either. */
export const truthOf = (value: string): boolean | undefined => TRUTHS.get(value.toLowerCase());

export const isBinary = ({ values }: Attribute): boolean =>
  values.size === 2 && values.has('0') && values.has('1');

/** An error at the line of an attribute, or else at `@data`. */
const inHeader = ({ file, lines }: Header, reason: string, at?: Attribute): InputError =>
  new InputError(reason, { file, line: at?.line ?? lines.length });

const unclear = (header: Header, at: Attribute, why: string): InputError =>
  inHeader(header, `${why}, so it is unclear which are labels; ${REMEDY}`, at);

export function attributesNamed(header: Header, names: readonly string[], purpose: string): number[] {
  const find = nameFinder(header.indices);
  return names.map((name) => {
    const index = find(name);
    if (index !== undefined) return index;
    const known = [...header.indices.keys()].slice(0, 1000);
    const hint = suggest(name, known).replace(/^(choose from.{200}).*/s, '$1…');
    throw inHeader(header, `there is no attribute ${describe(name)} ${purpose}; ${hint}`);
  });
}

/** As MEKA counts: the first `n`, or the last `−n`. */
function counted(header: Header, n: number): readonly Attribute[] {
  const { attributes } = header;
  if (n !== 0 && Math.abs(n) <= attributes.length)
    return n > 0 ? attributes.slice(0, n) : attributes.slice(n);
  throw inHeader(header, `${Math.abs(n)} of ${count(attributes.length, 'attribute')} cannot be the labels`);
}

const isNominal = ({ type }: Attribute): boolean => type === 'nominal';

/** MEKA's `-C n` in the relation's name. It goes stale when attributes move, and Weka's filters have a `-C` of their own. */
function declared(header: Header): readonly Attribute[] | undefined {
  const match = /[\s:'"]-C\s*(-?\d+)/.exec(header.relation?.replace(/weka\.filters\..*/, '') ?? '');
  if (match === null) return undefined;
  const n = Number(match[1]);
  const attributes = counted(header, n);
  const other = attributes.find((attribute) => !isNominal(attribute));
  if (other === undefined) return attributes;
  const opposite = counted(header, -n);
  if (opposite.every(isBinary) && header.attributes.filter(isNominal).length === opposite.length)
    return opposite;
  throw unclear(
    header,
    other,
    `-C ${n} in the name of the relation makes a label of ${describe(other.name)}, which is not nominal`,
  );
}

/** Whether {0,1} attributes at the end are plainly all labels, rather than yes-or-no features before a class. */
function areLabels(run: readonly Attribute[], features: number): boolean {
  const stems = new Set(run.map(({ name }) => LABEL_STEM.exec(name)?.[0].toLowerCase()));
  if (stems.size === 1 && !stems.has(undefined)) return true;
  return features >= SIGNAL.features && run.length >= SIGNAL.labels;
}

/** The attribute that is named as the class; or the run of {0,1} attributes at the end; or the last attribute. */
function assumed(header: Header, multilabel: boolean | undefined): readonly Attribute[] {
  const { attributes } = header;
  const last = attributes[attributes.length - 1];
  const named = attributes.filter((attribute) => isNominal(attribute) && CLASS_NAME.test(attribute.name));
  if (named.includes(last)) return [last];
  if (named.length === 1 && !isNominal(last)) return named;
  if (named.length > 0 && isNominal(last) && multilabel !== true)
    throw unclear(
      header,
      named[0],
      `${describe(named[0].name)} is named as the class, but ${describe(last.name)} is last`,
    );
  if (last.type === 'numeric')
    throw unclear(header, last, `the last attribute, ${describe(last.name)}, is a number`);
  const start = attributes.findLastIndex((attribute) => !isBinary(attribute)) + 1;
  const run = attributes.slice(start);
  if (multilabel === false || run.length < 2) return [last];
  const followsNumbers = start > 0 && !attributes.slice(0, start).some(isNominal);
  if (followsNumbers && (multilabel || areLabels(run, start))) return run;
  throw inHeader(
    header,
    `the last ${run.length} attributes are {0,1}, and it is unclear which are labels; ${REMEDY}: ` +
      `a count of -${run.length} takes them all, and -1 only the last`,
    run[0],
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
  return names && attributesNamed(header, names, 'for the labels').map((index) => header.attributes[index]);
}

/** By the options; or else as in training; or else by `-C` in the relation's name; or else by the attributes' types. */
export function layoutOf(header: Header, options: FormatOptions, isSparse = false): ArffLayout {
  const trained = options.layout as ArffLayout | undefined;
  const given = chosen(header, options);
  if (trained !== undefined && given === undefined) return trained;
  const wantsSets = options.structure === undefined ? undefined : options.structure === 'multilabel';
  const attributes = given ?? declared(header) ?? assumed(header, wantsSets);
  const multilabel = wantsSets ?? (attributes.length > 1 || options.labelColumns !== undefined);
  if (!multilabel && attributes.length > 1)
    throw inHeader(
      header,
      `${attributes.length} attributes are labels, so this is data for multilabel`,
      attributes[0],
    );
  const other = attributes.find(({ values }) => [...values].some((value) => truthOf(value) === undefined));
  if (multilabel && other !== undefined)
    throw inHeader(
      header,
      `one of several labels must be {0,1}, but ${describe(other.name)} has other values`,
      other,
    );
  const labels = new Set(attributes.map(({ name }) => name));
  const features = trained?.features ?? [...header.indices.keys()];
  return {
    format: 'arff',
    multilabel,
    labels: [...labels],
    features: features.filter((name) => !labels.has(name)),
    isSparse: trained ? trained.isSparse : isSparse,
  };
}
