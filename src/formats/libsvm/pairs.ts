// The pairs of LIBSVM lines as programs write them, which the core reads.

import { MAX_VALUE } from '../../base/values';
import { CoreLines } from '../shared/core-lines';

/** The words of a row before its pairs, and those of a pair. */
const HEAD_WORDS = 2;
const PAIR_WORDS = 3;

/** A cursor over the rows that assembly/formats/libsvm.ts makes of some lines. */
export class Pairs {
  /** Where the current row starts and ends among the `words`. */
  start = 0;
  end = 0;
  readonly #rows = new CoreLines();
  #view = new DataView(this.words.buffer);

  /** Overwrites the `words` with the rows of these lines, which have only line feeds between them. */
  read(lines: string): void {
    const { words } = this;
    this.#rows.read(lines, (calls, byteCount) => calls.readPairs(byteCount, MAX_VALUE));
    if (words !== this.words) this.#view = new DataView(this.words.buffer);
    this.end = 0;
  }

  get words(): Int32Array<ArrayBuffer> {
    return this.#rows.words;
  }

  get hasNext(): boolean {
    return this.end < this.#rows.length;
  }

  /** Moves to the row of the next line, and says whether that line has only tidy pairs after its first space. */
  next(line: string): boolean {
    this.start = this.end;
    const count = this.words[this.start];
    this.end += HEAD_WORDS + PAIR_WORDS * count;
    return count > 0 && (this.words[this.start + 1] === 0 || this.#completeValues(line));
  }

  toRecord(): Record<string, number> {
    const { words, end } = this;
    const record: Record<number, number> = {};
    for (let at = this.start + HEAD_WORDS; at < end; at += PAIR_WORDS)
      record[words[at]] = this.#view.getFloat64(4 * at + 4, true);
    return record;
  }

  /** Those with very many digits or a large exponent. */
  #completeValues(line: string): boolean {
    let colon = line.indexOf(' ');
    for (let at = this.start + HEAD_WORDS; at < this.end; at += PAIR_WORDS) {
      colon = line.indexOf(':', colon + 1);
      if (!Number.isNaN(this.#view.getFloat64(4 * at + 4, true))) continue;
      const value = Number.parseFloat(line.slice(colon + 1));
      if (Math.abs(value) > MAX_VALUE) return false;
      this.#view.setFloat64(4 * at + 4, value, true);
    }
    return true;
  }
}
