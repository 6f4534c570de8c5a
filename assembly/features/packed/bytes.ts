// Numbers and text as a model file spells them: an unsigned LEB128 number, and one such for each UTF-16 unit.

import { Vector } from '../../numeric/vector';

export class Varint {
  /** Where the number last read ends. */
  static end: usize = 0;

  /** Reads five bytes at most. */
  @inline
  static read(at: usize): u32 {
    const byte = <u32>load<u8>(at);
    Varint.end = at + 1;
    return byte < 128 ? byte : Varint.readLong(at);
  }

  private static readLong(at: usize): u32 {
    let value: u32 = 0;
    for (let shift: u32 = 0, byte: u32 = 128; byte > 127 && shift < 35; shift += 7) {
      byte = load<u8>(at++);
      value |= (byte & 127) << shift;
    }
    Varint.end = at;
    return value;
  }
}

export class Bytes extends Vector<u8> {
  number(value: u32): void {
    for (; value > 127; value >>= 7) this.push(<u8>(value | 128));
    this.push(<u8>value);
  }

  text(units: usize, length: i32): void {
    const start = this.length;
    const target = this.extend(length);
    for (let i = 0; i < length; i += 8) {
      const eight = v128.load(units + 2 * i);
      const beyondAscii = i16x8.bitmask(i16x8.gt_u(eight, i16x8.splat(127)));
      if (i + ctz(beyondAscii | 256) < min(i + 8, length)) {
        for (this.length = start + i; i < length; i++) this.number(load<u16>(units + 2 * i));
        return;
      }
      v128.store64_lane(target + i, i8x16.narrow_i16x8_u(eight, eight), 0);
    }
  }

  /** `append` for a few bytes. */
  @inline
  appendShort(source: usize, count: i32): void {
    const target = this.extend(count);
    for (let i = 0; i < count; i += 16) v128.store(target + i, v128.load(source + i));
  }
}
