import { Quad, Row } from '../../numeric/simd';
import { Floats } from '../../numeric/vector';
import { Direction } from './direction';

/** The seam to a penalty R on the weights: R, its conjugate R*, and w = ∇R*(η), over blocks of weights. */
export abstract class Prior {
  /** w = η, so one vector holds both. */
  isIdentity: bool = false;
  isQuadratic: bool = false;
  /** The results of `measure`. */
  slope: f64 = 0;
  curvature: f64 = 0;

  /** Sets `slope` and `curvature` to the derivatives of R*(η + t·direction). */
  abstract measure(direction: Direction, eta: usize, t: f32): void;
  /** η += t·direction, with the weights that it touches kept up. */
  abstract step(direction: Direction, eta: usize, weights: usize, t: f32): void;
  abstract weightsOf(eta: Floats, weights: Floats): void;
  /** Replaces each point x with the w that minimises rate·R(w) + (w − x)²/2. */
  abstract prox(points: Floats, rates: Floats): void;
  abstract penalty(weights: Floats): f64;
  abstract conjugate(eta: Floats): f64;

  /** The largest t that keeps η + t·direction inside the domain of R*. */
  maxStep(_direction: Direction, _eta: usize): f64 {
    return Infinity;
  }

  /** Raises to 0 the entries of a vector over the slots whose weights may not be negative. */
  clamp(_vector: Floats): void {}
}

/**
 * The loops of a prior that treats each weight alone. `Formulas` gives, for the quad at a byte offset,
 * `weight(η, at)`, its `derivative(η, at)` and `prox(x, rate, at)` in f32 lanes, and `penalty(w, at)` and
 * `conjugate(η, at)` as two f64 partial sums, which must be 0 at 0. Each is compiled into the loops, so it costs no call.
 */
export class SeparablePrior<Formulas> extends Prior {
  constructor(readonly formulas: Formulas) {
    super();
  }

  measure(direction: Direction, eta: usize, t: f32): void {
    const formulas = this.formulas;
    const step = f32x4.splat(t);
    const offsets = direction.offsets.data;
    const deltas = direction.deltas.data;
    const end = Row.bytes(direction.count);
    this.slope = this.curvature = 0;
    // Short runs are summed in f32 and the runs in f64.
    for (let index: usize = 0; index < end; ) {
      let slope = f32x4.splat(0);
      let curvature = slope;
      for (const runEnd = min(end, index + 1024); index < runEnd; index += 4) {
        const at = <usize>load<u32>(offsets + index);
        const delta = v128.load(deltas + 4 * index);
        const point = Quad.addProduct(v128.load(eta + at), step, delta);
        slope = Quad.addProduct(slope, delta, formulas.weight(point, at));
        curvature = Quad.addProduct(curvature, f32x4.mul(delta, delta), formulas.derivative(point, at));
      }
      this.slope += Quad.sum(slope);
      this.curvature += Quad.sum(curvature);
    }
  }

  step(direction: Direction, eta: usize, weights: usize, t: f32): void {
    const formulas = this.formulas;
    const step = f32x4.splat(t);
    for (let i = 0, count = direction.count; i < count; i++) {
      const at = direction.offset(i);
      const point = Quad.addProduct(v128.load(eta + at), step, direction.delta(i));
      v128.store(eta + at, point);
      v128.store(weights + at, formulas.weight(point, at));
    }
  }

  weightsOf(eta: Floats, weights: Floats): void {
    for (let at: usize = 0; at < Row.bytes(eta.length); at += 16) {
      v128.store(weights.data + at, this.formulas.weight(v128.load(eta.data + at), at));
    }
  }

  prox(points: Floats, rates: Floats): void {
    for (let at: usize = 0, data = points.data, end = Row.bytes(points.length); at < end; at += 16) {
      v128.store(data + at, this.formulas.prox(v128.load(data + at), v128.load(rates.data + at), at));
    }
  }

  penalty(weights: Floats): f64 {
    let sum = f64x2.splat(0);
    for (let at: usize = 0, data = weights.data, end = Row.bytes(weights.length); at < end; at += 16) {
      sum = f64x2.add(sum, this.formulas.penalty(v128.load(data + at), at));
    }
    return Quad.wideSum(sum);
  }

  conjugate(eta: Floats): f64 {
    let sum = f64x2.splat(0);
    for (let at: usize = 0, data = eta.data, end = Row.bytes(eta.length); at < end; at += 16) {
      sum = f64x2.add(sum, this.formulas.conjugate(v128.load(data + at), at));
    }
    return Quad.wideSum(sum);
  }
}
