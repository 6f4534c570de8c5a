// Kernels on f64 vectors and matrices. A matrix is stored by rows, each padded with zeros to a multiple of 4.

import { Quad } from '../../numeric/simd';
import { Doubles } from '../../numeric/vector';

/** How many rows `addGram` packs at a time: two panels of them stay in the first-level cache. */
const PACKED_ROWS = 128;
const PANEL_BYTES: usize = 32 * PACKED_ROWS;

const panels = new Doubles();

export function dot(x: usize, y: usize, count: i32): f64 {
  const end = (<usize>(count & ~3)) << 3;
  let low = f64x2.splat(0);
  let high = low;
  for (let at: usize = 0; at < end; at += 32) {
    low = f64x2.add(low, f64x2.mul(v128.load(x + at), v128.load(y + at)));
    high = f64x2.add(high, f64x2.mul(v128.load(x + at, 16), v128.load(y + at, 16)));
  }
  let total = Quad.wideSum(f64x2.add(low, high));
  for (let at = end; at < (<usize>count) << 3; at += 8) total += load<f64>(x + at) * load<f64>(y + at);
  return total;
}

export function sum(x: usize, count: i32): f64 {
  const end = x + ((<usize>(count & ~1)) << 3);
  let total = f64x2.splat(0);
  for (let at = x; at < end; at += 16) total = f64x2.add(total, v128.load(at));
  return Quad.wideSum(total) + (count & 1 ? load<f64>(end) : 0);
}

/** target += factor · x. */
export function addScaled(target: usize, factor: f64, x: usize, count: i32): void {
  const end = (<usize>(count & ~1)) << 3;
  const factors = f64x2.splat(factor);
  for (let at: usize = 0; at < end; at += 16)
    v128.store(target + at, f64x2.add(v128.load(target + at), f64x2.mul(factors, v128.load(x + at))));
  if (count & 1) store<f64>(target + end, load<f64>(target + end) + factor * load<f64>(x + end));
}

/** target = M x. */
export function multiply(target: usize, matrix: usize, rows: i32, stride: i32, x: usize): void {
  for (let row: usize = 0; row < <usize>rows; row++)
    store<f64>(target + (row << 3), dot(matrix + ((row * stride) << 3), x, stride));
}

/** target += M′ x. */
export function addTransposed(target: usize, matrix: usize, rows: i32, stride: i32, x: usize): void {
  const rowBytes = (<usize>stride) << 3;
  for (let first = 0; first < rows; first += PACKED_ROWS) {
    const end = x + ((<usize>min(rows, first + PACKED_ROWS)) << 3);
    for (let column: usize = 0; column < rowBytes; column += 32) {
      let low = v128.load(target + column);
      let high = v128.load(target + column, 16);
      let cell = matrix + rowBytes * first + column;
      for (let at = x + ((<usize>first) << 3); at < end; at += 8, cell += rowBytes) {
        const factor = v128.load64_splat(at);
        low = f64x2.add(low, f64x2.mul(factor, v128.load(cell)));
        high = f64x2.add(high, f64x2.mul(factor, v128.load(cell, 16)));
      }
      v128.store(target + column, low);
      v128.store(target + column, high, 16);
    }
  }
}

function addQuad(target: usize, low: v128, high: v128): void {
  v128.store(target, f64x2.add(v128.load(target), low));
  v128.store(target, f64x2.add(v128.load(target, 16), high), 16);
}

/** A 4 × 4 tile of the product of two panels, held in eight registers over all their rows. */
function addTile(tile: usize, lineBytes: usize, left: usize, right: usize, rows: i32): void {
  let a0 = f64x2.splat(0);
  let a1 = a0;
  let b0 = a0;
  let b1 = a0;
  let c0 = a0;
  let c1 = a0;
  let d0 = a0;
  let d1 = a0;
  for (const end = left + ((<usize>rows) << 5); left < end; left += 32, right += 32) {
    const low = v128.load(right);
    const high = v128.load(right, 16);
    let factor = v128.load64_splat(left);
    a0 = f64x2.add(a0, f64x2.mul(factor, low));
    a1 = f64x2.add(a1, f64x2.mul(factor, high));
    factor = v128.load64_splat(left, 8);
    b0 = f64x2.add(b0, f64x2.mul(factor, low));
    b1 = f64x2.add(b1, f64x2.mul(factor, high));
    factor = v128.load64_splat(left, 16);
    c0 = f64x2.add(c0, f64x2.mul(factor, low));
    c1 = f64x2.add(c1, f64x2.mul(factor, high));
    factor = v128.load64_splat(left, 24);
    d0 = f64x2.add(d0, f64x2.mul(factor, low));
    d1 = f64x2.add(d1, f64x2.mul(factor, high));
  }
  addQuad(tile, a0, a1);
  addQuad(tile + lineBytes, b0, b1);
  addQuad(tile + 2 * lineBytes, c0, c1);
  addQuad(tile + 3 * lineBytes, d0, d1);
}

/**
 * Adds M′ diag(weights) M to the lower triangle of `target`, whose lines have `size` numbers. Without `weights`
 * all are 1. Rows are scaled by √weight and packed into panels of 4 columns, so that tiles read straight ahead.
 */
export function addGram(
  target: usize,
  size: i32,
  matrix: usize,
  rows: i32,
  stride: i32,
  weights: usize,
): void {
  const packed = panels.resize(PACKED_ROWS * stride);
  const panelCount = <usize>(stride >> 2);
  const lineBytes = (<usize>size) << 3;
  for (let first = 0; first < rows; first += PACKED_ROWS) {
    const count = min(PACKED_ROWS, rows - first);
    for (let row = 0; row < count; row++) {
      const root = f64x2.splat(weights ? sqrt(load<f64>(weights + ((<usize>(first + row)) << 3))) : 1);
      let cell = packed + ((<usize>row) << 5);
      for (let panel: usize = 0; panel < panelCount; panel++, cell += PANEL_BYTES, matrix += 32) {
        v128.store(cell, f64x2.mul(root, v128.load(matrix)));
        v128.store(cell, f64x2.mul(root, v128.load(matrix, 16)), 16);
      }
    }
    for (let i: usize = 0; i < panelCount; i++) {
      const line = target + 4 * i * lineBytes;
      for (let j: usize = 0; j <= i; j++)
        addTile(line + (j << 5), lineBytes, packed + i * PANEL_BYTES, packed + j * PANEL_BYTES, count);
    }
  }
}
