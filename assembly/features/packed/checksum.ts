const PRIME_1: u32 = 0x9e3779b1;
const PRIME_2: u32 = 0x85ebca77;
const PRIME_3: u32 = 0xc2b2ae3d;
/** A runtime optimises a function only between its calls. */
const BYTES_AT_ONCE: usize = 1 << 14;

function mixStripes(start: usize, end: usize, lanes: v128): v128 {
  for (let at = start; at < end; at += 16) {
    const sum = i32x4.add(lanes, i32x4.mul(v128.load(at), i32x4.splat(PRIME_2)));
    lanes = i32x4.mul(v128.or(i32x4.shl(sum, 13), i32x4.shr_u(sum, 19)), i32x4.splat(PRIME_1));
  }
  return lanes;
}

/** XXH32 with the seed 0, for a length that is a multiple of 16 and not 0. */
export function xxh32(start: usize, byteCount: i32): u32 {
  const end = start + <usize>byteCount;
  let lanes = i32x4(PRIME_1 + PRIME_2, PRIME_2, 0, -PRIME_1);
  for (let at = start; at < end; at += BYTES_AT_ONCE)
    lanes = mixStripes(at, min(end, at + BYTES_AT_ONCE), lanes);
  let hash: u32 = byteCount;
  hash += rotl<u32>(i32x4.extract_lane(lanes, 0), 1) + rotl<u32>(i32x4.extract_lane(lanes, 1), 7);
  hash += rotl<u32>(i32x4.extract_lane(lanes, 2), 12) + rotl<u32>(i32x4.extract_lane(lanes, 3), 18);
  hash = (hash ^ (hash >> 15)) * PRIME_2;
  hash = (hash ^ (hash >> 13)) * PRIME_3;
  return hash ^ (hash >> 16);
}
