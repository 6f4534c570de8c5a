import { Exp } from '../../../numeric/exp';
import { Log } from '../../../numeric/log';
import { Quad, Row } from '../../../numeric/simd';
import { Clique, Cliques } from './cliques';
import { Run } from './run';

/** What passes between the table of a clique, which has no padding, and a message over its separator, which has. */
export class CliqueTables {
  /** message[s] = max over labels of table[label][s] */
  static maxOut(table: usize, labels: i32, slab: i32, message: usize): void {
    const slabBytes = Row.bytes(slab);
    for (let label = 1, from = table; label < max(2, labels); label++, from = message) {
      const other = table + slabBytes * min(label, labels - 1);
      for (let at: usize = 0; at < slabBytes; at += 16)
        v128.store(message + at, f32x4.pmax(v128.load(from + at), v128.load(other + at)));
    }
  }

  /** After `maxOut`, makes the message a log of sums, and the table the probability of each label given s. */
  static sumOut(table: usize, labels: i32, slab: i32, message: usize): void {
    const slabBytes = Row.bytes(slab);
    const end = table + slabBytes * labels;
    for (let column = 0; column < slab; column += 4) {
      const isInside = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(slab - column));
      const top = v128.load(message + Row.bytes(column));
      let sum = f32x4.splat(0);
      for (let at = table + Row.bytes(column); at < end; at += slabBytes) {
        const term = Exp.quad(f32x4.sub(v128.load(at), top));
        v128.store(at, v128.bitselect(term, v128.load(at), isInside));
        sum = f32x4.add(sum, term);
      }
      sum = f32x4.pmax(sum, f32x4.splat(1));
      v128.store(message + Row.bytes(column), f32x4.add(top, Log.quad(sum)));
      for (let at = table + Row.bytes(column); at < end; at += slabBytes)
        v128.store(at, v128.bitselect(f32x4.div(v128.load(at), sum), v128.load(at), isInside));
    }
  }

  /** Adds `message + amount` to every entry of the parent's table that agrees with it. */
  static send(
    cliques: Cliques,
    clique: Clique,
    labels: i32,
    tables: usize,
    message: usize,
    amount: f32,
  ): void {
    const parent = cliques.at(clique.parent);
    const table = tables + Row.bytes(parent.offset);
    walk(true, labels, clique.axes, table, parent.slab * labels, message, clique.slab, amount);
  }

  /** Turns the clique's probabilities given its separator into marginals, once its parent's table holds marginals. */
  static condition(cliques: Cliques, clique: Clique, labels: i32, tables: usize, message: usize): void {
    if (clique.parent < 0) return;
    const parent = cliques.at(clique.parent);
    Row.fill(message, 0, Quad.pad(clique.slab));
    walk(
      false,
      labels,
      clique.axes,
      tables + Row.bytes(parent.offset),
      parent.slab * labels,
      message,
      clique.slab,
      0,
    );
    // Rounding must not pile up along a deep tree.
    Row.scale(message, message, 1 / Run.sum(message, clique.slab), Quad.pad(clique.slab));
    for (let label = 0; label < labels; label++)
      Run.multiply(tables + Row.bytes(clique.offset + label * clique.slab), message, clique.slab);
  }
}

/** Adds a message over some axes of a table to the table, or the table to the message. It recurses once for each axis. */
function walk(
  isSending: bool,
  labels: i32,
  axes: i32,
  table: usize,
  size: i32,
  message: usize,
  messageSize: i32,
  amount: f32,
): void {
  if (messageSize == size) {
    Run.add(isSending ? table : message, isSending ? message : table, amount, size);
  } else if (messageSize == 1) {
    if (isSending) Run.shift(table, table, load<f32>(message) + amount, size);
    else Row.bump(message, 0, Run.sum(table, size));
  } else {
    const part = size / labels;
    const messagePart = axes & 1 ? messageSize / labels : messageSize;
    for (let label = 0; label < labels; label++) {
      const at = message + Row.bytes((axes & 1) * label * messagePart);
      walk(isSending, labels, axes >> 1, table + Row.bytes(label * part), part, at, messagePart, amount);
    }
  }
}
