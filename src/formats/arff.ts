import { InputError } from '../../bindings/errors';
import type { OptionSpecs } from '../structures/option-specs';
import type { Example } from '../structures/types';
import { describe } from '../structures/values';
import { ask, showFigure } from './answers';
import { type Cell, cellOf } from './arff-cells';
import { type ArffLayout, layoutOf, truthOf } from './arff-layout';
import { type Attribute, type Header, openArff, type Row, writeRow } from './arff-table';
import { type ArffInput, inputReader, numberIn, omitted, outputReader } from './arff-values';
import { examplesOf } from './examples';
import { checkTableOptions, labelColumnOption } from './format-options';
import { wholeText } from './stream';
import type { Entry, Format, FormatOptions, Predictor, ReadOptions, Source } from './types';

/** The options of `readArff`. At most one says which attributes are labels; without any, the file does. */
export interface ArffOptions extends ReadOptions {
  /** The attribute whose value is the one label of a row. */
  readonly labelColumn?: string;
  /** The attributes that each say whether one label applies. */
  readonly labelColumns?: readonly string[];
  /** How many of the first attributes are labels or, if negative, of the last: MEKA's `-C`. */
  readonly labelCount?: number;
  /** What the examples are for, which gives their type. The default is `'multilabel'` if several attributes are labels. */
  readonly structure?: 'multiclass' | 'multilabel';
  /** Another way to say the `structure`. */
  readonly multilabel?: boolean;
}

const arffOptions: OptionSpecs = {
  labelColumn: labelColumnOption,
  labelColumns: { type: 'labels', help: 'the arff attributes that each say whether one label applies' },
  labelCount: {
    type: 'integer',
    min: -1e6,
    max: 1e6,
    help: 'how many of the first arff attributes are labels or, if negative, of the last',
  },
};

function learnLayout(sources: readonly Source[], options: FormatOptions): ArffLayout {
  for (const source of sources) {
    const table = openArff(source);
    if (table !== undefined) return layoutOf(table.header, options);
  }
  throw new InputError('there are no examples', { file: sources[0].file });
}

function* read(
  text: string,
  options: FormatOptions,
): Generator<Entry<Example<ArffInput, string | string[]>>> {
  const table = openArff({ file: options.file, text });
  if (table === undefined) return;
  const layout = layoutOf(table.header, options);
  const [inputOf, outputOf] = [inputReader(table.header, layout), outputReader(table.header, layout)];
  const entries = table.mapLines((row, line) => {
    if (row === undefined) return undefined;
    const weight = row.weight && { weight: numberIn(row.weight, () => 'the weight of a row') };
    return { example: { input: inputOf(row), output: outputOf(row), ...weight }, lineOf: (): number => line };
  });
  for (const entry of entries) if (entry !== undefined) yield entry;
}

/** A model of sets that was not trained from arff files still knows the names of its labels. */
function layoutFor(
  { labels }: Predictor,
  header: Header,
  { structure }: FormatOptions,
): ArffLayout | undefined {
  if (structure !== 'multilabel') return undefined;
  const names = new Set(labels);
  return {
    format: 'arff',
    multilabel: true,
    labels,
    features: [...header.indices.keys()].filter((name) => !names.has(name)),
  };
}

/** The header's attributes, followed by those for the labels that it lacks. */
function withLabels({ attributes, indices }: Header, layout: ArffLayout, model: Predictor): Attribute[] {
  const values = new Set(layout.multilabel ? ['0', '1'] : model.labels);
  const lacking = layout.labels.filter((name) => !indices.has(name));
  return [...attributes, ...lacking.map((name): Attribute => ({ name, line: 0, type: 'nominal', values }))];
}

/** How an attribute writes the prediction. */
function predictedCell(
  { name, type, values }: Attribute,
  labels: readonly string[],
  multilabel: boolean,
): Cell {
  const applies = labels.includes(name);
  const value = multilabel
    ? ([...values].find((each) => truthOf(each) === applies) ?? String(Number(applies)))
    : labels[0];
  if (type === 'nominal' ? values.has(value) : type === 'text' || Number.isFinite(Number(value)))
    return cellOf(value);
  throw new InputError(
    `the attribute ${describe(name)} cannot hold the prediction ${describe(value)}; declare it`,
  );
}

function* answer(text: string, model: Predictor, options: FormatOptions): Generator<string> {
  const { file } = options;
  const table = openArff({ file, text });
  if (table === undefined) return;
  const { header } = table;
  const layout = layoutOf(header, {
    ...options,
    layout: options.layout ?? layoutFor(model, header, options),
  });
  const inputOf = inputReader(header, layout);
  const attributes = withLabels(header, layout, model);
  const names = new Set(layout.labels);
  const targets = [...attributes.entries()].filter(([, { name }]) => names.has(name));
  const added = attributes
    .slice(header.attributes.length)
    .map(
      ({ name, values }) =>
        `@attribute ${cellOf(name).written} {${Array.from(values, (value) => cellOf(value).written)}}`,
    );
  yield `${[...header.lines.slice(0, -1), ...added, header.lines.at(-1)].join('\n')}\n`;

  const fill = (row: Row, labels: readonly string[]): string => {
    const lost = layout.multilabel ? labels.find((label) => !names.has(label)) : undefined;
    if (lost !== undefined)
      throw new InputError(`the label ${describe(lost)} is predicted, but is not among the label attributes`);
    for (const [index, attribute] of targets) {
      const cell = predictedCell(attribute, labels, layout.multilabel);
      if (row.isSparse && cell.written === omitted(attribute).written) row.cells.delete(index);
      else row.cells.set(index, cell);
    }
    return writeRow(row);
  };
  yield* table.mapLines((row, line, written) => {
    if (row === undefined) return `${written}\n`;
    const { ranks, marginals } = ask(model, inputOf(row), { file, lineOf: (): number => line });
    const chances = marginals
      ? model.labels.map((label) => `${cellOf(label).written}:${showFigure(marginals[0][label])}`)
      : [];
    const lines = ranks.map(({ labels, note }) => {
      const notes = [...(note ? [note] : []), ...chances].join(' ');
      return `${[fill(row, labels), row.comment, notes && `% ${notes}`].filter(Boolean).join(' ')}\n`;
    });
    return lines.join('');
  });
}

export const arff: Format = {
  name: 'arff',
  extensions: ['.arff'],
  defaultStructure: 'multiclass',
  structures: ['multiclass', 'multilabel'],
  options: arffOptions,
  isMultilabel: (sources, options) => learnLayout(sources, options).multilabel,
  learnLayout,
  read,
  answer: wholeText(answer),
};

/**
 * The rows of an ARFF file, dense or sparse, as examples for `multilabel()` or `multiclass()`. An input is an object keyed
 * by attribute, with numbers other than 0, categories, and `''` for `?`. Unless an option or `-C` in the relation's name
 * says otherwise, the label is the last attribute, or the labels are the {0,1} attributes at the end of a file that has
 * no other nominal ones. The examples can be iterated more than once. What cannot be read throws an `InputError` with
 * its line.
 */
export function readArff(
  text: string,
  options: ArffOptions &
    (
      | { readonly structure: 'multilabel' }
      | { readonly multilabel: true }
      | {
          readonly structure?: undefined;
          readonly multilabel?: undefined;
          readonly labelColumns: readonly string[];
        }
    ),
): Iterable<Example<Record<string, number | string>, string[]>>;
/** With one label for each row. */
export function readArff(
  text: string,
  options: ArffOptions &
    (
      | { readonly structure: 'multiclass' }
      | { readonly multilabel: false }
      | { readonly structure?: undefined; readonly multilabel?: undefined; readonly labelColumn: string }
    ),
): Iterable<Example<Record<string, number | string>, string>>;
/**
 * Where the file decides whether outputs are sets, their type suits either structure, and `train` and `evaluate` check
 * them. Code that looks at the outputs should name the `structure`, or call `readArff<string | string[]>(text)`.
 */
export function readArff<Output extends string | readonly string[] = string & string[]>(
  text: string,
  options?: ArffOptions,
): Iterable<Example<Record<string, number | string>, NoInfer<Output>>>;
export function readArff(text: string, options: ArffOptions = {}): Iterable<Example> {
  const checked = checkTableOptions(options, arffOptions);
  return examplesOf(text, () => read(text, checked));
}
