import { CELL_SLOTS } from '../../../bindings/exports';
import { withLineFeeds, withoutMarks } from '../../base/lines';
import { blocksOf, CoreLines } from '../shared/core-lines';

/** Only within a block are cells known again. */
const BLOCK_LENGTH = 1 << 18;

/** A cursor over the lines of a text, of which assembly/formats/columns.ts splits the tidy ones. */
export class SplitLines {
  /** The number of the line last read. */
  number = 0;
  readonly #blocks: Iterator<string, undefined>;
  readonly #split = new CoreLines();
  readonly #recent = new Array<string>(CELL_SLOTS);
  #block = '';
  #at = 0;

  /** With a `width` of 0, no line is tidy. */
  constructor(
    text: string,
    private readonly width: number,
  ) {
    this.#blocks = blocksOf(withLineFeeds(text), BLOCK_LENGTH);
  }

  /** Adds each tidy line to the `rows` and `labels`, up to another line, which it returns, or to the end. */
  next(rows: string[][], labels: string[]): string | undefined {
    const columns = this.width - 1;
    while (this.#at < this.#split.length || this.#nextBlock()) {
      const { words } = this.#split;
      const start = words[this.#at++];
      this.number++;
      if (start >= 0) return withoutMarks(this.#block.slice(start, words[this.#at++]), this.number);
      const row = new Array<string>(columns);
      for (let column = 0; column < columns; column++) row[column] = this.#nextCell(words);
      rows.push(row);
      labels.push(this.#nextCell(words));
    }
    return undefined;
  }

  #nextCell(words: Int32Array): string {
    const slot = words[this.#at++];
    if (slot >= 0) return this.#recent[slot];
    this.#recent[~slot] = this.#block.slice(words[this.#at++], words[this.#at++]);
    return this.#recent[~slot];
  }

  #nextBlock(): boolean {
    const { value: block } = this.#blocks.next();
    if (block === undefined) return false;
    this.#split.read(block, (calls, byteCount) => calls.splitCells(byteCount, this.width));
    [this.#block, this.#at] = [block, 0];
    return true;
  }
}
