// The fields of a cell that is all ASCII, which spares the host most words. src/text/ defines them for any text.

import { Vector } from '../../numeric/vector';

export enum Transform {
  X,
  Lower,
  Shape,
  Prefix,
  Suffix,
}

export class Ascii {
  static holds(text: usize, length: i32): bool {
    let bits = 0;
    for (let i = 0; i < length; i++) bits |= load<u16>(text + 2 * i);
    return bits < 128;
  }

  /** Changes the case of the letters from `first` on, which is that of `A` or of `a`. */
  static flipCase(text: Vector<u16>, first: u16): void {
    for (let at = text.data; at < text.at(text.length); at += 16) {
      const units = v128.load(at);
      const isLetter = i16x8.lt_u(i16x8.sub(units, i16x8.splat(first)), i16x8.splat(26));
      v128.store(at, v128.xor(units, v128.and(isLetter, i16x8.splat(0x20))));
    }
  }

  static shape(text: Vector<u16>, shape: Vector<u16>): void {
    shape.length = 0;
    for (let i = 0, previous: u32 = 128, run = 0; i < text.length; i++) {
      const unit = <u32>text[i];
      const symbol = (unit | 0x20) - 0x61 < 26 ? (unit & 0x20) | 0x41 : unit - 0x30 < 10 ? 0x30 : unit;
      run = symbol == previous ? run + 1 : 1;
      previous = symbol;
      if (run <= (symbol == 0x30 ? 6 : 2)) shape.push(<u16>symbol);
    }
  }
}

export const CAPITAL_A: u16 = 0x41;
export const SMALL_A: u16 = 0x61;
