import { Lines } from '../../base/lines';
import type { OptionSpecs } from '../../base/option-specs';
import { IN_ROWS, type SparseSource } from '../../base/sparse-rows';
import { isRecord } from '../../base/values';
import type { Example } from '../../structures/types';
import type { Emit, Format, FormatOptions, LineParser, Predictor, ReadOptions } from '../format';
import { type Prediction, question, showMarginals } from '../shared/answers';
import { examplesOf } from '../shared/examples';
import { checkReadOptions, checkTableOptions } from '../shared/options';
import { looksLikeLibsvm } from '../shared/recognition';
import { answerChains, readChains } from './chains';
import { readInstances, readRows } from './instances';
import { COUNTS, instanceParser, relabelled, rule } from './lines';

/** The options of `readLibsvm`. */
export interface LibsvmOptions extends ReadOptions {
  /** With `'multilabel'`, a line has any number of labels, with commas between them. The default is `'multiclass'`. */
  readonly structure?: 'multiclass' | 'multilabel';
  /** Another way to say the `structure`. */
  readonly multilabel?: boolean;
}

/** CRFsuite's attributes may be indices too, but they have tabs between them, and empty lines between sequences. */
const TABBED_SEQUENCES = /\t\S+\r?\n\r?\n\S/;

const chainOptions: OptionSpecs = { structure: { type: 'choice', choices: ['chain'], help: '' } };

/** Labels with commas between them, before a pair. */
const SEVERAL_LABELS = /^[ \t\uFEFF]*[^\s:#,]+(?:[ \t]*,[ \t]*[^\s:#,]+)+[ \t]+(?:\d+|qid):/m;

function answerInstances(options: FormatOptions, emit: Emit): LineParser {
  return instanceParser(options, (instance, source) => {
    if (instance === undefined) return emit(`${source}\n`);
    const write = ({ labels, note, marginals }: Prediction, model: Predictor): string =>
      relabelled(instance, labels, [...(note ? [note] : []), ...showMarginals(model, marginals?.[0])]);
    emit(question(instance.input, { file: options.file, lineOf: () => instance.line, rule }, write));
  });
}

export const libsvm: Format = {
  name: 'libsvm',
  extensions: ['.libsvm', '.svm', '.svmlight'],
  defaultStructure: 'multiclass',
  structures: ['multiclass', 'multilabel', 'chain'],
  recognizes: (text) => looksLikeLibsvm(text) && !TABBED_SEQUENCES.test(text),
  isMultilabel: (sources) =>
    sources.some(
      ({ text }) =>
        (text.includes(',') && SEVERAL_LABELS.test(text)) || COUNTS.test(new Lines(text).next() ?? ''),
    ),
  read: (text, options) => (options.structure === 'chain' ? readChains : readInstances)(text, options),
  readRows,
  answer: (_, options, emit) =>
    (options.structure === 'chain' ? answerChains : answerInstances)(options, emit),
};

/**
 * The lines of a LIBSVM or SVMlight file, as examples for `multiclass()`: `+1 3:0.5` is the input `{ 3: 0.5 }`
 * with the output `'1'`, `qid` is the `group` and `cost` the `weight`. For `multilabel()`, `2,5 3:0.5` has
 * the output `['2', '5']`, and a line that starts with a pair has none. They are parsed as they are pulled, and can
 * be iterated more than once. A line that cannot be read throws an `InputError` with its number.
 */
export function readLibsvm(
  text: string,
  options: LibsvmOptions & ({ readonly structure: 'multilabel' } | { readonly multilabel: true }),
): Iterable<Example<Record<string, number>, string[]>>;
/** With one label for each line. */
export function readLibsvm(
  text: string,
  options?: LibsvmOptions & { readonly structure?: 'multiclass'; readonly multilabel?: false },
): Iterable<Example<Record<string, number>, string>>;
/** SVMhmm's sequences, as examples for `chain()`: the lines that follow each other with one `qid`. */
export function readLibsvm(
  text: string,
  options: ReadOptions & { readonly structure: 'chain' },
): Iterable<Example<Record<string, number>[], string[]>>;
/** For options that are known only at run time. */
export function readLibsvm(
  text: string,
  options?: LibsvmOptions,
): Iterable<Example<Record<string, number>, string | string[]>>;
export function readLibsvm(text: string, options: object = {}): Iterable<Example> {
  const isChain = isRecord(options) && options.structure === 'chain';
  const checked = isChain ? checkReadOptions(options, chainOptions) : checkTableOptions(options, {});
  const sparse: SparseSource<Example> = isChain ? {} : { [IN_ROWS]: () => readRows(text, checked) };
  return { ...examplesOf(text, checked, libsvm.read), ...sparse };
}
