// The pairs of LIBSVM lines as programs write them, which the core reads.

import { withCore } from '../../../bindings/idle-core';
import { MAX_VALUE } from '../../base/values';

/** The words of a row before its pairs, and those of a pair. */
const HEAD_WORDS = 2;
const PAIR_WORDS = 3;
/** The most that UTF-8 takes for a unit of UTF-16. */
const BYTES_PER_UNIT = 3;

/** A cursor over the rows that assembly/formats/libsvm.ts makes of some lines. */
export class Pairs {
  /** Where the current row starts and ends among the `words`. */
  start = 0;
  end = 0;
  words = new Int32Array(0);
  #length = 0;
  #view = new DataView(this.words.buffer);
  #bytes = new Uint8Array(0);
  readonly #encoder = new TextEncoder();

  /** Overwrites the `words` with the rows of these lines, which have only line feeds between them. */
  read(lines: string): void {
    const room = BYTES_PER_UNIT * lines.length + 1;
    if (room > this.#bytes.length) this.#bytes = new Uint8Array(2 * room);
    const length = this.#encoder.encodeInto(lines, this.#bytes).written + 1;
    this.#bytes[length - 1] = 0x0a;
    withCore(2 * length, (core) => {
      core.sendBytes(this.#bytes.subarray(0, length)).readPairs(length, MAX_VALUE);
      const rows = core.ints();
      if (rows.length > this.words.length) {
        this.words = new Int32Array(2 * rows.length);
        this.#view = new DataView(this.words.buffer);
      }
      this.words.set(rows);
      this.#length = rows.length;
    });
    this.end = 0;
  }

  get hasNext(): boolean {
    return this.end < this.#length;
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
