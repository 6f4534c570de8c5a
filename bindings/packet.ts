import { LimitError } from './errors';

const MAX_WORDS = 1 << 27;
/** From this length on, the runtime converts a typed array faster than a loop does. */
const LONG_RUN = 16;

/** A packet's doubles are not aligned, so typed arrays are converted here. */
let widened = new Float64Array(0);
let widenedWords = new Int32Array(0);

/** Collects 32-bit words for one call into the core, where assembly/numeric/packet.ts reads them. */
export class PacketWriter {
  /** In words. */
  length = 0;
  #ints = new Int32Array(256);
  #floats = new Float32Array(this.#ints.buffer);
  #units = new Uint16Array(this.#ints.buffer);
  #view = new DataView(this.#ints.buffer);

  /** Writes an integer and returns its index, for `patch`. */
  int(value: number): number {
    this.#reserve(1);
    this.#ints[this.length] = value;
    return this.length++;
  }

  patch(index: number, value: number): void {
    this.#ints[index] = value;
  }

  float(value: number): void {
    this.#reserve(1);
    this.#floats[this.length++] = value;
  }

  double(value: number): void {
    this.#reserve(2);
    this.#view.setFloat64(4 * this.length, value, true);
    this.length += 2;
  }

  /** Writes a run of the values. Anything that is no number becomes NaN. */
  doubles(values: ArrayLike<unknown>, start = 0, count = values.length): void {
    if (count === values.length && count >= LONG_RUN && ArrayBuffer.isView(values)) {
      if (count > widened.length) {
        widened = new Float64Array(count);
        widenedWords = new Int32Array(widened.buffer);
      }
      widened.set(values as ArrayLike<number>);
      this.ints(count === widened.length ? widenedWords : widenedWords.subarray(0, 2 * count));
      return;
    }
    this.#reserve(2 * count);
    const view = this.#view;
    // Where it reads other kinds of list too, a loop boxes each number.
    if (values instanceof Float32Array || values instanceof Float64Array)
      for (let i = 0, at = 4 * this.length; i < count; i++, at += 8)
        view.setFloat64(at, values[start + i], true);
    else
      for (let i = 0, at = 4 * this.length; i < count; i++, at += 8)
        view.setFloat64(at, (values[start + i] ?? Number.NaN) as number, true);
    this.length += 2 * count;
  }

  ints(values: ArrayLike<number>): void {
    this.#reserve(values.length);
    this.#ints.set(values, this.length);
    this.length += values.length;
  }

  floats(values: ArrayLike<number>): void {
    this.#reserve(values.length);
    this.#floats.set(values, this.length);
    this.length += values.length;
  }

  bytes(values: Uint8Array): void {
    const wordCount = Math.ceil(values.length / 4);
    this.#reserve(wordCount);
    new Uint8Array(this.#ints.buffer).set(values, 4 * this.length);
    this.length += wordCount;
  }

  /** Writes `head + tail` as a length and UTF-16 units, without building that string. Returns whether it is ASCII. */
  text(head: string, tail = ''): boolean {
    const length = head.length + tail.length;
    const wordCount = 1 + Math.ceil(length / 2);
    this.#reserve(wordCount);
    this.#ints[this.length] = length;
    const units = this.#units;
    let at = 2 * this.length + 2;
    let bits = 0;
    for (let i = 0; i < head.length; i++) bits |= units[at++] = head.charCodeAt(i);
    for (let i = 0; i < tail.length; i++) bits |= units[at++] = tail.charCodeAt(i);
    this.length += wordCount;
    return bits < 128;
  }

  /** Copies the words out and starts afresh. */
  drainInto(target: Int32Array, start: number): void {
    const ints = this.#ints;
    if (this.length > 64) target.set(ints.subarray(0, this.length), start);
    else for (let i = 0; i < this.length; i++) target[start + i] = ints[i];
    this.length = 0;
  }

  #reserve(wordCount: number): void {
    const needed = this.length + wordCount;
    if (needed <= this.#ints.length) return;
    if (needed > MAX_WORDS) {
      throw new LimitError(
        'one input or weight table takes more than 512 MB; split the input, or raise minCount',
      );
    }
    const ints = new Int32Array(Math.min(MAX_WORDS, Math.max(needed, 2 * this.#ints.length)));
    ints.set(this.#ints);
    this.#ints = ints;
    this.#floats = new Float32Array(ints.buffer);
    this.#units = new Uint16Array(ints.buffer);
    this.#view = new DataView(ints.buffer);
  }
}

/** Writes each array as it lies in memory. */
export function writeArrays(packet: PacketWriter, ...arrays: readonly (Float64Array | Uint32Array)[]): void {
  for (const { buffer, byteOffset, byteLength } of arrays)
    packet.bytes(new Uint8Array(buffer, byteOffset, byteLength));
}

/** Reads a result that the core laid out as a packet. */
export class PacketReader {
  readonly #view: DataView;
  #at = 0;

  constructor(bytes: Uint8Array) {
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  get isDone(): boolean {
    return this.#at >= this.#view.byteLength;
  }

  int(): number {
    this.#at += 4;
    return this.#view.getInt32(this.#at - 4, true);
  }

  float(): number {
    this.#at += 4;
    return this.#view.getFloat32(this.#at - 4, true);
  }

  /** Unit by unit, because TextDecoder would replace a lone surrogate. */
  text(): string {
    const length = this.int();
    let text = '';
    for (let i = 0; i < length; i++)
      text += String.fromCharCode(this.#view.getUint16(this.#at + 2 * i, true));
    this.#at += 4 * Math.ceil(length / 2);
    return text;
  }
}
