import { InputError, locate } from '../../../bindings/errors';
import { checkIterable } from '../../base/examples';
import { checkOptions } from '../../base/option-specs';
import { describe, isRecord } from '../../base/values';
import type { Example } from '../../structures/types';
import type {
  Emit,
  Entry,
  Format,
  FormatOptions,
  LineParser,
  PartialOptions,
  Predictor,
  ReadOptions,
} from '../format';
import { examplesOf } from '../shared/examples';
import { parseLines } from '../shared/line-parser';
import { fileOption, partialOption } from '../shared/options';
import { looksLikeJson } from '../shared/recognition';
import { withMembers } from './members';

interface Row {
  readonly line: number;
  readonly source: string;
  readonly record: Record<string, unknown>;
}

const SHAPE = 'each line must be one object, such as {"input": …, "output": …}';

function parse(source: string, keys: readonly string[]): Record<string, unknown> {
  if (source.startsWith('[')) throw new InputError(`found an array; ${SHAPE}; jq -c '.[]' writes one so`);
  let record: unknown;
  try {
    record = JSON.parse(source);
  } catch (error) {
    throw new InputError(`not valid JSON (${(error as Error).message}); ${SHAPE}`);
  }
  if (!isRecord(record)) throw new InputError(`found ${describe(record)}; ${SHAPE}`);
  for (const key of keys) {
    const hint = key === 'output' ? '; for unlabelled examples, use the option partial' : '';
    if (!Object.hasOwn(record, key)) throw new InputError(`there is no "${key}"; ${SHAPE}${hint}`);
  }
  return record;
}

const rowParser = (keys: readonly string[], { file }: ReadOptions, emit: (row: Row) => void): LineParser => ({
  add(text, line) {
    const source = text.trim();
    if (source === '') return;
    try {
      emit({ line, source, record: parse(source, keys) });
    } catch (error) {
      throw locate(error, { file, line });
    }
  },
});

function read(text: string, options: FormatOptions): Iterable<Entry> {
  return parseLines(text, (emit) =>
    rowParser(options.partial ? ['input'] : ['input', 'output'], options, ({ line, record }) =>
      emit({ example: record as unknown as Example, lineOf: (): number => line }),
    ),
  );
}

function answer(_: Predictor, options: ReadOptions, emit: Emit): LineParser {
  return rowParser(['input'], options, ({ line, source, record }) => {
    const { input, allowed } = record;
    const constraints = allowed === undefined || allowed === null ? undefined : { allowed };
    emit({
      input,
      constraints,
      answer(model) {
        const answers: Record<string, unknown> = {};
        try {
          answers.output = model.predict(input, constraints);
          if (model.nBest) answers.nBest = model.nBest(input, constraints);
          if (model.marginals) answers.marginals = model.marginals(input, constraints);
        } catch (error) {
          throw locate(error, { file: options.file, line });
        }
        return `${withMembers(source, record, answers)}\n`;
      },
    });
  });
}

export const jsonl: Format = {
  name: 'jsonl',
  extensions: ['.jsonl', '.ndjson'],
  defaultStructure: 'tagger',
  recognizes: looksLikeJson,
  read,
  answer,
};

/**
 * The examples of a JSON Lines file, `{ "input": …, "output": … }` on each line, for any structure. They are
 * parsed as they are pulled, and can be iterated more than once. A line that cannot be read throws an
 * `InputError` with its number. The type arguments are taken on trust: `train` and `evaluate` check the values.
 * With `partial`, a line need not have an output.
 */
export function readJsonl<Input = unknown, Output = unknown>(
  text: string,
  options: ReadOptions | PartialOptions = {},
): Iterable<Example<Input, Output>> {
  const checked: FormatOptions = checkOptions(options, { file: fileOption, partial: partialOption });
  return examplesOf(text, () => read(text, checked)) as Iterable<Example<Input, Output>>;
}

/** JSON would write a typed array as an object, NaN as null and a Map as `{}`, which all mean something else. */
function keepMeaning(_key: string, value: unknown): unknown {
  if (ArrayBuffer.isView(value)) return Array.from(value as Float64Array);
  const isLost =
    typeof value === 'object'
      ? value !== null && !Array.isArray(value) && !isRecord(value)
      : typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value));
  if (isLost) throw new InputError(`JSON cannot hold ${describe(value)}`);
  return value;
}

/** Examples as JSON Lines. Typed arrays become lists; NaN and infinite values throw an `InputError`. */
export function writeJsonl(examples: Iterable<Example>): string {
  checkIterable(examples, 'examples', false);
  return Array.from(examples, (record, example) => {
    try {
      return `${JSON.stringify(record, keepMeaning)}\n`;
    } catch (error) {
      throw locate(error, { example });
    }
  }).join('');
}
