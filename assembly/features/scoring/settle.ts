import { malformed } from '../../host';
import { Quad, Row } from '../../numeric/simd';

/**
 * Inference relies on finite scores, and on zeros in the padding of each line of `columns`. A file that was tampered with
 * may give neither, so this checks the one and restores the other.
 */
export function settle(scores: usize, count: i32, columns: i32): void {
  const end = scores + Row.bytes(count);
  const lastQuad = Row.bytes((columns - 1) & ~3);
  let faults = i32x4.splat(0);
  for (let at = scores; at < end; ) {
    const last = at + lastQuad;
    v128.store(last, Quad.keepFirst(v128.load(last), ((columns - 1) & 3) + 1));
    for (; at <= last; at += 16) faults = v128.or(faults, f32x4.sub(v128.load(at), v128.load(at)));
  }
  if (v128.any_true(faults)) malformed();
}
