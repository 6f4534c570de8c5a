import { Ints, Vector } from '../../numeric/vector';
import { sortStrings } from '../strings/sort-strings';
import { StringTable } from '../strings/strings';
import { Blocks, NUMBER } from './blocks';
import { Bytes } from './bytes';
import { PackedMap } from './map';
import { MapWriter } from './map-writer';
import { appendKey, LONGEST_PIECE } from './section';

/** What an entry among the pieces takes besides its text, and what its number takes in a key, in bytes. */
const PIECE_BYTES = 4;
const NUMBER_BYTES = 2;

/** Makes the keys of windows' texts: first `add` each text, then `write` the map of pieces, then take each `nextKey`. */
export class PieceWriter {
  separator: u16 = 0;
  private readonly pieces: StringTable = new StringTable();
  private readonly uses: Ints = new Ints();
  /** The ids of each text's pieces, the last as its complement. */
  private readonly listed: Ints = new Ints();
  private next: i32 = 0;
  /** What each piece adds to a key. */
  private readonly codes: Bytes = new Bytes();
  private readonly codeStarts: Ints = new Ints();
  private readonly ranked: StringTable = new StringTable();
  private readonly text: Vector<u16> = new Vector<u16>();
  private readonly key: Bytes = new Bytes();
  private readonly map: MapWriter = new MapWriter();

  add(text: usize, length: i32): void {
    const uses = this.uses;
    for (let start = 0, end = 0; start <= length; start = ++end) {
      while (end < length && load<u16>(text + 2 * end) != this.separator) end++;
      const id = this.pieces.idOf(text + 2 * start, end - start, true);
      if (id == uses.length) uses.push(0);
      uses[id] += 1;
      this.listed.push(end < length ? id : ~id);
    }
  }

  /** Numbers the pieces that are worth it, the most used first, and appends their map. */
  write(target: Bytes, bucketBytes: i32): void {
    const pieces = this.pieces;
    const ranked = this.ranked;
    for (let id = 0; id < pieces.size; id++) this.rank(id);
    const order = sortStrings(ranked);
    for (let rank = 0; rank < order.length; rank++) {
      this.key.length = 0;
      this.key.text(ranked.textOf(order[rank]) + 4, ranked.lengthOf(order[rank]) - 2);
      this.map.begin(this.key);
      this.map.bytes.number((rank << 1) | NUMBER);
    }
    const start = target.length;
    this.map.finish(target, bucketBytes, false);
    const map = new PackedMap(
      new Blocks(target.at(start), target.at(target.length), 0, 4, 1),
      target.at(start),
    );
    this.codes.length = this.uses.length = 0;
    this.codeStarts.zeros(1);
    for (let id = 0; id < pieces.size; id++) {
      appendKey(map, this.separator, pieces.textOf(id), pieces.lengthOf(id), this.codes);
      this.codeStarts.push(this.codes.length);
    }
    pieces.clear();
    ranked.clear();
  }

  nextKey(): Bytes {
    const key = this.key;
    const starts = this.codeStarts;
    key.length = 0;
    for (let listed = 0; listed >= 0; ) {
      listed = this.listed[this.next++];
      const id = listed < 0 ? ~listed : listed;
      key.appendShort(this.codes.at(starts[id]), starts[id + 1] - starts[id]);
    }
    if (this.next == this.listed.length) this.next = this.listed.length = 0;
    return key;
  }

  private rank(id: i32): void {
    const text = this.text;
    const length = this.pieces.lengthOf(id);
    const uses = this.uses[id];
    const saved = <i64>uses * max(1, 1 + length - NUMBER_BYTES);
    if (length > LONGEST_PIECE || saved <= length + PIECE_BYTES) return;
    store<u32>(text.resize(2), rotl<u32>(~uses, 16));
    this.pieces.appendTo(text, id);
    this.ranked.append(text.data, text.length);
  }
}
