import { InputError } from '../../../bindings/errors';
import type { OptionSpecs } from '../../base/option-specs';
import type { Example } from '../../structures/types';
import type { Entry, Format, FormatOptions, ReadOptions, Source } from '../format';
import { examplesOf } from '../shared/examples';
import { parseLines } from '../shared/line-parser';
import { checkTableOptions, labelColumnOption } from '../shared/options';
import { answer } from './answer';
import { type ArffLayout, layoutOf } from './layout';
import { arffParser, type Header } from './table';
import { type ArffInput, inputReader, outputReader, readNumber } from './values';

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

/** Reads up to the first row. `undefined` if the file is blank. */
function findLayout({ text, file }: Source, options: FormatOptions): ArffLayout | undefined {
  let header: Header | undefined;
  const [isSparse] = parseLines<boolean>(text, (emit) =>
    arffParser(file, (found) => {
      header = found;
      return (row) => row && emit(row.indices !== undefined);
    }),
  );
  return header && layoutOf(header, options, isSparse);
}

function learnLayout(sources: readonly Source[], options: FormatOptions): ArffLayout {
  for (const source of sources) {
    const layout = findLayout(source, options);
    if (layout !== undefined) return layout;
  }
  throw new InputError('there are no examples', { file: sources[0].file });
}

function read(text: string, options: FormatOptions): Iterable<Entry<Example<ArffInput, string | string[]>>> {
  const { file } = options;
  const layout = findLayout({ text, file }, options);
  if (layout === undefined) return [];
  return parseLines(text, (emit) =>
    arffParser(file, (header) => {
      const [inputOf, outputOf] = [inputReader(header, layout), outputReader(header, layout)];
      return (row, line) => {
        if (row === undefined) return;
        const weight = row.weight && { weight: readNumber(row.weight, 'the weight of a row') };
        emit({ example: { input: inputOf(row), output: outputOf(row), ...weight }, lineOf: () => line });
      };
    }),
  );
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
  answer,
};

/**
 * The rows of an ARFF file, dense or sparse, as examples for `multilabel()` or `multiclass()`. An input is an object keyed
 * by attribute, with numbers, categories, and `null` for a missing number. Unless an option or `-C` in the relation's
 * name says otherwise, the label is the last attribute; where several might be labels, an error asks which.
 * The examples can be iterated more than once. What cannot be read throws an `InputError` with its line.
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
): Iterable<Example<Record<string, number | string | null>, string[]>>;
/** With one label for each row. */
export function readArff(
  text: string,
  options: ArffOptions &
    (
      | { readonly structure: 'multiclass' }
      | { readonly multilabel: false }
      | { readonly structure?: undefined; readonly multilabel?: undefined; readonly labelColumn: string }
    ),
): Iterable<Example<Record<string, number | string | null>, string>>;
/**
 * Where the file decides whether outputs are sets, their type suits either structure, and `train` and `evaluate` check
 * them. Code that looks at the outputs should name the `structure`, or call `readArff<string | string[]>(text)`.
 */
export function readArff<Output extends string | readonly string[] = string & string[]>(
  text: string,
  options?: ArffOptions,
): Iterable<Example<Record<string, number | string | null>, NoInfer<Output>>>;
export function readArff(text: string, options: ArffOptions = {}): Iterable<Example> {
  return examplesOf(text, checkTableOptions(options, arffOptions), read);
}
