// Hands lines to the readers in assembly/formats/.

import type { Calls } from '../../../bindings/exports';
import { withCore } from '../../../bindings/idle-core';

/** The most that UTF-8 takes for a unit of UTF-16. */
const BYTES_PER_UNIT = 3;

/** Cuts a text after about every `length` characters, at a line feed, which it leaves out. */
export function* blocksOf(text: string, length: number): Generator<string> {
  for (let start = 0; start < text.length; ) {
    const newline = text.indexOf('\n', start + length);
    const end = newline < 0 ? text.length : newline;
    yield text.slice(start, end);
    start = end + 1;
  }
}

/** Holds what the core has made of some lines, in buffers that are used again. */
export class CoreLines {
  words = new Int32Array(0);
  /** How many of the words count. */
  length = 0;
  #bytes = new Uint8Array(0);
  readonly #encoder = new TextEncoder();

  /** The lines have only line feeds between them. `parse` finds them in the packet, and a last line feed. */
  read(lines: string, parse: (calls: Calls, byteCount: number) => void): void {
    const room = BYTES_PER_UNIT * lines.length + 1;
    if (room > this.#bytes.length) this.#bytes = new Uint8Array(2 * room);
    const byteCount = this.#encoder.encodeInto(lines, this.#bytes).written + 1;
    this.#bytes[byteCount - 1] = 0x0a;
    withCore(2 * byteCount, (core) => {
      parse(core.sendBytes(this.#bytes.subarray(0, byteCount)), byteCount);
      const result = core.ints();
      this.length = result.length;
      if (result.length > this.words.length) this.words = new Int32Array(2 * result.length);
      this.words.set(result);
    });
  }
}
