import { Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { Window } from '../windows';
import { Blocks, NUMBER } from './blocks';
import { Bytes, Varint } from './bytes';
import { PackedMap } from './map';

/** The bytes of a weight, the separator, and the scale. */
const HEAD_BYTES = 8;

/** In units. It bounds the text that a key of a given size can stand for. */
export const LONGEST_PIECE = 64;

const rows = new Floats();
const key = new Bytes();
const piece = new Bytes();

/**
 * Appends the key of a text in a window. The text is cut at each separator, and a piece is its number among `pieces`
 * or else is spelled out. So the key of values with separators between them is their keys end to end.
 */
export function appendKey(pieces: PackedMap, separator: u16, text: usize, length: i32, target: Bytes): void {
  for (let start = 0, end = 0; start <= length; start = ++end) {
    while (end < length && load<u16>(text + 2 * end) != separator) end++;
    piece.length = 0;
    piece.text(text + 2 * start, end - start);
    const found = pieces.find(piece.data, piece.length);
    target.number(found ? Varint.read(found) | NUMBER : 2 * piece.length);
    if (!found) target.appendShort(piece.data, piece.length);
  }
}

/** One table of weights as a model file holds it, read where it lies; docs/model-files.md has the layout. */
export class Section {
  readonly blocks: Blocks;
  /** The addresses of the blocks of the constant and of the dense components. */
  readonly firstRows: Ints;
  readonly names: PackedMap;
  readonly separator: u16;
  /** A table that templates fill has these too, and a map for each of `windows`. */
  pieces!: PackedMap;
  readonly maps: PackedMap[] = [];

  /** Takes time only for the first rows and the windows, whatever the section's size. */
  constructor(
    start: usize,
    byteCount: i32,
    width: i32,
    firstRowCount: i32,
    readonly windows: Window[],
  ) {
    const end = start + <usize>byteCount;
    const weightBytes = <u32>load<u16>(start);
    const scale = load<f32>(start, 4);
    const blocks = new Blocks(start, end, width, weightBytes, scale);
    blocks.require(weightBytes <= 4 && popcnt(weightBytes) == 1 && isFinite(scale));
    const firstRows = new Ints();
    let at = start + HEAD_BYTES;
    for (let row = 0; row < firstRowCount; row++) {
      blocks.open(at);
      blocks.require((load<u8>(at) & NUMBER) == 0);
      firstRows.push(<i32>at);
      const size = blocks.bytesAfter(Varint.read(at));
      at = Varint.end + size;
    }
    let map = new PackedMap(blocks, at);
    this.blocks = blocks;
    this.firstRows = firstRows;
    this.separator = load<u16>(start, 2);
    this.names = map;
    if (windows.length > 0) this.pieces = map = new PackedMap(blocks, map.end);
    for (let i = 0; i < windows.length; i++) {
      map = new PackedMap(new Blocks(start, end, windows[i].widthOf(width), weightBytes, scale), map.end);
      this.maps.push(map);
    }
    blocks.require(map.end == end);
  }

  /** The address of a name's block, or 0. */
  find(name: usize, length: i32): usize {
    key.length = 0;
    key.text(name, length);
    return this.names.find(key.data, key.length);
  }

  /** The address of the block that a window has for the text from its first macro to its last, or 0. */
  findIn(window: i32, text: usize, length: i32): usize {
    key.length = 0;
    appendKey(this.pieces, this.separator, text, length, key);
    return this.maps[window].find(key.data, key.length);
  }

  /** A feature may have a name that a template gives. Returns whether a window has it, and adds its row to any `scores`. */
  addFromWindows(name: usize, length: i32, value: f32, scores: usize): bool {
    for (let i = 0; i < this.windows.length; i++) {
      const window = this.windows[i];
      for (let k = 0; k < window.templates.length; k++) {
        const template = window.templates[k];
        const between = window.lengthIn(template, name, length);
        if (between < 0) continue;
        const block = this.findIn(i, window.textIn(template, name), between);
        if (!block || !scores) return block != 0;
        const blocks = this.maps[i].blocks;
        const width = this.blocks.width;
        blocks.add(block, 1, rows.zeros(blocks.width));
        Row.addScaled(scores, rows.at((window.lastShift - template.shift) * width), value, width);
        return true;
      }
    }
    return false;
  }
}
