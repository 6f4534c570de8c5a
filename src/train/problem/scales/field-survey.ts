// Finds out from the training data which names hold numbers, and which categories. Until the last example, a string
// that looks like a number is held as one.

import { InputError } from '../../../../bindings/errors';
import { describe } from '../../../base/values';
import type { Fields, Scales } from '../../../structures/feature-table';
import { daysIn } from '../../../structures/shared/features/days';
import { savedFields, saysMissing } from '../../../structures/shared/features/fields';
import { normalForm } from '../../../text/normal-form';
import { numberIn } from '../../../text/numerals';

/** Digits that are no number, such as 02139. One of them makes all the values of its field codes. */
const CODE = /^\s*[+-]?\d+\s*$/;
/** A field of numbers may have a word for so many of them, such as a typing error or "refused". */
const NUMERALS_PER_WORD = 4;
/** With this many more words than numerals, there is no need to read on. */
const CLEAR_LEAD = 16;
/** So few different words beside so many different numerals are notes such as "not asked", however often they come. */
const NOTES = { words: 3, numerals: 20 };
/** A number written for people: in groups of three digits, as a price or as a percentage. */
const AMOUNT = /^-?(\d{1,3}(,\d{3})+(\.\d+)?|\p{Sc} ?\d[\d.,]*|\d[\d.,]* ?[%\p{Sc}])$/u;
/** As categories, so many different amounts would teach nothing. */
const MOST_AMOUNTS = 15;
const MOST_SPELLINGS = 10_000;

/** The strings that came under one name. */
export interface Field {
  numerals: number;
  words: number;
  hasCodes: boolean;
  hasDates?: boolean;
  /** Its words, as long as all are amounts. */
  amounts: Set<string> | undefined;
  /** The first few different words and numerals. */
  readonly distinct: { readonly words: Set<string>; readonly numerals: Set<number> };
  /** How the numerals were written, where `String` would write them otherwise. */
  readonly spellings: Map<number, string>;
}

const isSettled = ({ numerals, words, hasCodes, distinct }: Field): boolean =>
  hasCodes || (words > numerals + CLEAR_LEAD && distinct.words.size > NOTES.words);

const hasOnlyNotes = ({ distinct }: Field): boolean =>
  distinct.words.size <= NOTES.words && distinct.numerals.size > NOTES.numerals;

/** `numberCount` counts the numerals too. */
export const holdsCategories = (field: Field, numberCount: number): boolean =>
  field.hasCodes ||
  (numberCount <= field.numerals && field.words * NUMERALS_PER_WORD > field.numerals && !hasOnlyNotes(field));

function refuseAmounts(name: string, field: Field, word: string): void {
  field.amounts = field.amounts && AMOUNT.test(word) ? field.amounts.add(word) : undefined;
  if ((field.amounts?.size ?? 0) <= MOST_AMOUNTS) return;
  throw new InputError(
    `feature ${describe(name)} holds amounts such as ${describe(word)}; give them as plain numbers, ` +
      `or if they are categories, each in a list, as [${describe(word)}]`,
  );
}

export class FieldSurvey implements Fields {
  readonly #fields = new Map<string, Field>();
  readonly #missing = new Set<string>();
  readonly #saved: Fields;
  readonly #savedNames: ReadonlySet<unknown>;

  /** What `known` says of a name holds. Dates are numbers only if `readsDates`, for they must be centred. */
  constructor(
    known: Scales,
    private readonly readsDates: boolean,
  ) {
    this.#saved = savedFields(known);
    this.#savedNames = new Set([...(known.categories ?? []), ...(known.columns ?? []).map(({ key }) => key)]);
  }

  numberOf(name: string, text: string): number | undefined {
    const field = this.#fieldOf(name);
    if (field === undefined) return this.#saved.numberOf(name, text);
    const { words, numerals } = field.distinct;
    if (isSettled(field)) return undefined;
    if (words.has(text)) {
      field.words++;
      return undefined;
    }
    const days = this.readsDates ? daysIn(text) : undefined;
    if (days !== undefined) field.hasDates = true;
    const number = days ?? numberIn(text);
    if (number !== undefined) {
      field.numerals++;
      if (numerals.size <= NOTES.numerals) numerals.add(number);
      if (field.spellings.size < MOST_SPELLINGS && String(number) !== text) field.spellings.set(number, text);
    } else if (saysMissing(text)) this.noteMissing(name);
    else {
      field.words++;
      if (words.size <= NOTES.words) words.add(text);
      field.hasCodes = CODE.test(text);
      refuseAmounts(name, field, text);
    }
    return number;
  }

  /** `undefined` if the name is settled by `known`. */
  #fieldOf(name: string): Field | undefined {
    let field = this.#fields.get(name);
    if (field !== undefined || this.#savedNames.has(name)) return field;
    const distinct = { words: new Set<string>(), numerals: new Set<number>() };
    field = { numerals: 0, words: 0, hasCodes: false, amounts: new Set(), distinct, spellings: new Map() };
    this.#fields.set(name, field);
    return field;
  }

  noteCategories(names?: readonly string[]): void {
    if (names === undefined) return;
    for (const name of names) {
      const field = this.#fieldOf(name);
      if (field) field.hasCodes = true;
    }
  }

  isCategory(name: string): boolean {
    return this.#saved.isCategory(name);
  }

  noteMissing(name: string): void {
    this.#missing.add(name);
  }

  /** By their names in the core. */
  result(): { fields: Map<string, Field>; missing: Set<string> } {
    return {
      fields: new Map(Array.from(this.#fields, ([name, field]) => [normalForm(name), field])),
      missing: new Set(Array.from(this.#missing, normalForm)),
    };
  }
}
