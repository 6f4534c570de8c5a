// Splits the lines of a column file as programs write them. src/formats/columns/ reads all other lines.
// Most cells recur, so each takes a slot by its hash, and the host makes a string only when a slot changes.

import { answer, integers, packet } from '../io';
import { Ints } from '../numeric/vector';
import { LINE_FEED, SPACE, TAB } from './bytes';

const SLOT_BITS = 14;
export const CELL_SLOTS = 1 << SLOT_BITS;
/** It begins byte-order marks, and the character that stands in UTF-8 for any lone surrogate. */
const ODD_LEAD = 0xef;
/** `-DOCSTAR` */
const DOCUMENT_MARK: u64 = 0x52415453434f442d;

/** For each slot, the bytes of its cell and then zeros. Only cells of under 16 bytes are known again. */
const keys = new Ints();
const cellEnds = new Ints();
/** The address of the text, plus how many more bytes than UTF-16 units there have been. */
let origin: usize = 0;

/**
 * Reads `byteCount` bytes of whole lines in UTF-8. For a tidy line the result has −1 and `width` cells: each a slot, or
 * else ~slot and the start and end of its new text, in UTF-16 units. For any other line it has the start and the end.
 */
export function splitCells(byteCount: i32, width: i32): void {
  let at = packet.take(0);
  origin = at;
  keys.zeros(4 * CELL_SLOTS);
  cellEnds.resize(width);
  integers.length = 0;
  for (const end = at + byteCount; at < end; ) {
    if (findCells(at, width)) {
      integers.push(-1);
      for (let i = 0; i < width; at = <usize>cellEnds[i++] + 1) addCell(at, <usize>cellEnds[i]);
      continue;
    }
    let lineEnd = endOfCell(at);
    while (load<u8>(lineEnd) != LINE_FEED) lineEnd = endOfCell(lineEnd + 1);
    addText(at, lineEnd);
    at = lineEnd + 1;
  }
  answer<i32>(integers);
}

/** Whether the line has so many cells, between single tabs or single spaces, and could be read in no other way. */
function findCells(at: usize, width: i32): bool {
  if (load<u8>(at) == ODD_LEAD || load<u64>(at) == DOCUMENT_MARK) return false;
  const separator = load<u8>(endOfCell(at)) == TAB ? TAB : SPACE;
  for (let i = 0; i < width; i++) {
    const end = endOfCell(at);
    const isLabel = i == width - 1;
    // A label beyond ASCII may be white space.
    if (end == at || load<u8>(end) != (isLabel ? LINE_FEED : separator) || (isLabel && load<i8>(at) < 0))
      return false;
    cellEnds[i] = <i32>end;
    at = end + 1;
  }
  return width > 1;
}

/** The next space or control character. */
function endOfCell(at: usize): usize {
  let ends = endsAmong(at);
  for (; ends == 0; ends = endsAmong(at)) at += 16;
  return at + ctz(ends);
}

function endsAmong(at: usize): i32 {
  return i8x16.bitmask(i8x16.le_u(v128.load(at), i8x16.splat(<i8>SPACE)));
}

function addCell(start: usize, end: usize): void {
  const length = <i8>min<usize>(16, end - start);
  const lanes = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const key = v128.and(v128.load(start), i8x16.lt_s(lanes, i8x16.splat(length)));
  const mixed = (i64x2.extract_lane(key, 0) + 31 * i64x2.extract_lane(key, 1)) * 0x9e3779b97f4a7c15;
  const slot = <i32>(mixed >>> (64 - SLOT_BITS));
  const known = keys.at(4 * slot);
  const isNew = v128.any_true(
    v128.or(v128.xor(key, v128.load(known)), i8x16.eq(key, i8x16.splat(<i8>ODD_LEAD))),
  );
  if (isNew || length == 16) {
    v128.store(known, key);
    integers.push(~slot);
    addText(start, end);
    return;
  }
  integers.push(slot);
  if (i8x16.bitmask(key) != 0) countUnits(start, end);
}

function addText(start: usize, end: usize): void {
  integers.push(<i32>(start - origin));
  countUnits(start, end);
  integers.push(<i32>(end - origin));
}

/** A byte that continues a character is no unit, and one that begins four bytes is two. */
function countUnits(at: usize, end: usize): void {
  for (; at < end; at++) origin += usize((load<u8>(at) & 0xc0) == 0x80) - usize(load<u8>(at) >= 0xf0);
}
