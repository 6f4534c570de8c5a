import type { Core } from '../../../bindings/core';
import { InputError, LimitError } from '../../../bindings/errors';
import { isRecord } from '../../base/values';
import type { TextForm } from '../../text/text-form';
import { cellsOf, checkCells } from '../shared/sequence/tokens';
import { type FeatureSet, type FieldReader, fieldReader, MARKS, writeTemplates } from './templates';

const MAX_COLUMNS = 32;
const UNKNOWN = 0;

/** What a model remembers of its inputs. */
export interface Lexicon {
  readonly features: FeatureSet;
  /** The values of fields, in the order of their ids. */
  readonly values: readonly string[];
}

/** Turns tokens into the ids of their fields, from which the core makes attributes. */
export class WordEncoder {
  columns = 0;
  #features: FeatureSet | undefined;
  #readers: readonly FieldReader[] = [];
  readonly #ids = new Map<string, number>();
  /** Whether new values get ids, as in training. */
  isLearning = true;

  /** `choose` gives the features of a new model, once the first token has shown its columns. */
  constructor(
    private readonly core: Core,
    private readonly choose: ((columns: number) => FeatureSet) | undefined,
    readonly form: TextForm,
    known?: Lexicon & { readonly columns: number },
  ) {
    if (known === undefined) return;
    for (const value of known.values) this.#idOf(value);
    this.#compile(known.columns, known.features);
  }

  get lexicon(): Lexicon {
    return { features: this.#features as FeatureSet, values: [...this.#ids.keys()] };
  }

  /** Adds the first-order sites of a sentence. */
  add(tokens: readonly unknown[]): void {
    if (this.#features === undefined && tokens.length > 0) this.#begin(cellsOf(tokens[0], 0).length);
    const ids: number[] = [];
    for (let position = 0; position < tokens.length; position++) {
      const cells = this.#checkedCells(tokens[position], position).map(this.form.normal);
      for (const { column, read } of this.#readers) ids.push(this.#idOf(read(cells[column], this.form)));
    }
    if (tokens.length === 0) return;
    this.core.packet.ints(ids);
    this.core.send().addSentence(tokens.length);
  }

  #idOf(value: string): number {
    const id = this.#ids.get(value);
    if (id !== undefined || !this.isLearning) return id ?? UNKNOWN;
    this.#ids.set(value, MARKS.length + this.#ids.size);
    return MARKS.length + this.#ids.size - 1;
  }

  #checkedCells(token: unknown, position: number): readonly string[] {
    const cells = checkCells(token, position, this.columns);
    if (isRecord(token) && token.features !== undefined && token.features !== null) {
      throw new InputError('dependencyTree() cannot use the features of a token; give them as columns', {
        position,
      });
    }
    return cells;
  }

  #begin(columns: number): void {
    if (columns > MAX_COLUMNS)
      throw new LimitError(`a token has ${columns} columns, and the limit for a tree is ${MAX_COLUMNS}`);
    this.#compile(Math.max(1, columns), this.choose?.(Math.max(1, columns)) as FeatureSet);
  }

  #compile(columns: number, features: FeatureSet): void {
    this.columns = columns;
    this.#features = features;
    this.#readers = features.fields.map(fieldReader);
    writeTemplates(this.core.packet, features);
    this.core.send().setArcTemplates(features.value);
  }
}
