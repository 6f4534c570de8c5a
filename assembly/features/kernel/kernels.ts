import { Exp } from '../../numeric/exp';
import { Log } from '../../numeric/log';
import { Quad, Row } from '../../numeric/simd';
import { Floats } from '../../numeric/vector';
import { Accumulator } from '../accumulate';
import { List, Table } from '../table';
import { Point, squaredNorms } from './points';

/** Compares one point with all the points of a table. */
export abstract class Kernel {
  isHistogram: bool = false;
  /** NaN until it is given, or worked out from the first table. */
  gamma: f64 = NaN;
  protected points!: Table;
  protected readonly norms: Floats = new Floats();
  private readonly accumulator: Accumulator = new Accumulator();

  use(points: Table): void {
    this.points = points;
    const count = <f64>points.columns;
    const squaredMean = squaredNorms(points, this.norms) / (count * count);
    let meanSquare: f64 = 0;
    for (let i = 0; i < points.columns; i++) meanSquare += this.norms[i] / count;
    const scale = this.naturalScale(meanSquare, squaredMean);
    if (isNaN(this.gamma)) this.gamma = scale > 1e-6 * meanSquare ? 1 / scale : 1;
  }

  /** Writes K(point, each point of the table). */
  abstract row(point: Point, row: usize): void;

  /** What γ divides by unless it is given. */
  protected naturalScale(meanSquare: f64, _squaredMean: f64): f64 {
    return meanSquare;
  }

  protected dots(point: Point, row: usize): void {
    const points = this.points;
    this.accumulator.run(
      points,
      points.weights.values.data,
      point.rows.data,
      point.values.data,
      point.rows.length,
      row,
    );
  }
}

/** (γ·xᵀx′ + offset)^degree */
export class Polynomial extends Kernel {
  constructor(
    private readonly degree: i32,
    private readonly offset: f32,
  ) {
    super();
  }

  row(point: Point, row: usize): void {
    const gamma = f32x4.splat(<f32>this.gamma);
    const offset = f32x4.splat(this.offset);
    const degree = this.degree;
    this.dots(point, row);
    for (let at = row, end = row + Row.bytes(this.points.width); at < end; at += 16) {
      const base = Quad.addProduct(offset, gamma, v128.load(at));
      let power = base;
      for (let i = 1; i < degree; i++) power = f32x4.mul(power, base);
      v128.store(at, power);
    }
  }
}

/** exp(−γ‖x − x′‖²) */
export class Rbf extends Kernel {
  row(point: Point, row: usize): void {
    const gamma = f32x4.splat(<f32>-this.gamma);
    const norm = f32x4.splat(point.squaredNorm());
    const norms = this.norms.data;
    this.dots(point, row);
    for (let at: usize = 0, end = Row.bytes(this.points.width); at < end; at += 16) {
      const distance = Quad.addProduct(
        f32x4.add(norm, v128.load(norms + at)),
        f32x4.splat(-2),
        v128.load(row + at),
      );
      v128.store(row + at, Exp.quad(f32x4.mul(gamma, f32x4.pmax(distance, f32x4.splat(0)))));
    }
  }

  /** The points' total variance. */
  protected naturalScale(meanSquare: f64, squaredMean: f64): f64 {
    return meanSquare - squaredMean;
  }
}

/** Σ_k [g(p_k + p′_k) − g(p_k) − g(p′_k)] / 2^q with g(x) = (x^q − x)/(q − 1). A term needs both entries. */
export class JensenTsallis extends Kernel {
  /** g of every entry of the table. */
  private readonly entropies: Floats = new Floats();

  constructor(private readonly q: f32) {
    super();
    this.isHistogram = true;
  }

  use(points: Table): void {
    const values = points.weights.values;
    this.points = points;
    this.entropies.resize(values.length);
    for (let i = 0; i < values.length; i += 4)
      v128.store(this.entropies.at(i), this.g(v128.load(values.at(i))));
  }

  row(point: Point, row: usize): void {
    const points = this.points;
    const states = points.weights.states;
    Row.fill(row, 0, points.width);
    for (let k = 0; k < point.rows.length; k++) {
      const handle = points.handles[point.rows[k]];
      const p = f32x4.splat(point.values[k]);
      const gOfP = this.g(p);
      for (let i = 0; handle > 0 && i < points.width; i += 4) {
        v128.store(
          row + Row.bytes(i),
          f32x4.add(v128.load(row + Row.bytes(i)), this.terms(p, gOfP, handle + i)),
        );
      }
      for (let i = 0; handle < 0 && i < List.capacity(handle); i += 4) {
        const slot = List.slot(handle) + i;
        v128.store(LANES, this.terms(p, gOfP, slot));
        for (let lane = 0; lane < 4 && states[slot + lane] >= 0; lane++)
          Row.bump(row, states[slot + lane], Row.get(LANES, lane));
      }
    }
    Row.scale(row, row, Mathf.exp(-this.q * Mathf.LN2), points.width);
  }

  @inline
  private terms(p: v128, gOfP: v128, slot: i32): v128 {
    const others = v128.load(this.points.weights.values.at(slot));
    return f32x4.sub(f32x4.sub(this.g(f32x4.add(p, others)), gOfP), v128.load(this.entropies.at(slot)));
  }

  /** As x·ln x·(eʸ − 1)/y with y = (q − 1)·ln x, which holds its precision near q = 1. g(0) = 0. */
  @inline
  private g(x: v128): v128 {
    const one = f32x4.splat(1);
    const log = Log.quad(f32x4.pmax(x, f32x4.splat(1e-30)));
    if (this.q == 1) return f32x4.mul(x, log);
    const y = f32x4.mul(f32x4.splat(this.q - 1), log);
    let series = Quad.addProduct(f32x4.splat(1.0 / 24), y, f32x4.splat(1.0 / 120));
    series = Quad.addProduct(f32x4.splat(1.0 / 6), y, series);
    series = Quad.addProduct(one, y, Quad.addProduct(f32x4.splat(0.5), y, series));
    const isSmall = f32x4.lt(f32x4.abs(y), f32x4.splat(0.15));
    return f32x4.mul(
      f32x4.mul(x, log),
      v128.bitselect(series, f32x4.div(f32x4.sub(Exp.quad(y), one), y), isSmall),
    );
  }
}

const LANES: usize = memory.data(16);
