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
    if (load<u8>(at, 1) < 128) {
      Varint.end = at + 2;
      return (<u32>load<u8>(at) & 127) | ((<u32>load<u8>(at, 1)) << 7);
    }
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
    const cap = i16x8.splat(255);
    for (let i = 0; i < length; i += 16) {
      const low = i16x8.min_u(v128.load(units + 2 * i), cap);
      const sixteen = i8x16.narrow_i16x8_u(low, i16x8.min_u(v128.load(units + 2 * i, 16), cap));
      v128.store(target + i, sixteen);
      const firstBeyondAscii = ctz(i8x16.bitmask(sixteen) | (1 << 16));
      if (firstBeyondAscii >= min(16, length - i)) continue;
      for (this.length = start + i; i < length; i++) this.number(load<u16>(units + 2 * i));
    }
  }
}
