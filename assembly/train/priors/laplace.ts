import { Quad } from '../../numeric/simd';
import { Direction } from './direction';
import { SeparablePrior } from './prior';

/** Steps keep η this share of √λ away from the edge of the domain, where f32 can no longer tell λ − η². */
const MARGIN: f32 = 1e-5;
const MAX_PROX_STEPS = 30;

/** R = s − 1 − log((s + 1)/2) with s = √(λw² + 1), R* = log(λ/(λ − η²)), w = 2η/(λ − η²), for η² < λ. */
@final
class Laplace {
  constructor(readonly lambda: f32) {}

  weight(eta: v128, _at: usize): v128 {
    return f32x4.div(f32x4.add(eta, eta), this.room(eta));
  }

  @inline
  derivative(eta: v128, _at: usize): v128 {
    const room = this.room(eta);
    const sum = Quad.addProduct(f32x4.splat(this.lambda), eta, eta);
    return f32x4.div(f32x4.div(f32x4.add(sum, sum), room), room);
  }

  /** Solves w + rate·λw/(s + 1) = point. The left side is concave in |w|, so Newton's steps from 0 never overshoot. */
  prox(point: v128, rate: v128, _at: usize): v128 {
    const one = f32x4.splat(1);
    const lambda = f32x4.splat(this.lambda);
    let weight = f32x4.splat(0);
    for (let i = 0; i < MAX_PROX_STEPS; i++) {
      const s = f32x4.sqrt(Quad.addProduct(one, lambda, f32x4.mul(weight, weight)));
      const pull = f32x4.div(f32x4.mul(rate, lambda), f32x4.add(s, one));
      const residual = f32x4.sub(point, Quad.addProduct(weight, pull, weight));
      weight = f32x4.add(weight, f32x4.div(residual, f32x4.add(one, f32x4.div(pull, s))));
      if (!v128.any_true(f32x4.gt(f32x4.abs(residual), f32x4.mul(f32x4.abs(point), f32x4.splat(1e-5)))))
        break;
    }
    return weight;
  }

  @inline
  penalty(weight: v128, _at: usize): v128 {
    if (!v128.any_true(weight)) return weight;
    const low = this.halfExcess(Quad.low(weight));
    const high = this.halfExcess(Quad.high(weight));
    const excess = 2 * Quad.wideSum(f64x2.add(low, high));
    return f64x2(excess - Laplace.sumOfLog1p(low, high), 0);
  }

  @inline
  conjugate(eta: v128, _at: usize): v128 {
    if (!v128.any_true(eta)) return eta;
    return f64x2(-Laplace.sumOfLog1p(this.negatedShare(Quad.low(eta)), this.negatedShare(Quad.high(eta))), 0);
  }

  /** λ − η², kept positive because partial sums may stray outside the domain while η is rebuilt. */
  private room(eta: v128): v128 {
    return f32x4.pmax(
      f32x4.sub(f32x4.splat(this.lambda), f32x4.mul(eta, eta)),
      f32x4.splat(MARGIN * this.lambda),
    );
  }

  /** (s − 1)/2 */
  @inline
  private halfExcess(weight: v128): v128 {
    const square = f64x2.mul(f64x2.mul(weight, weight), f64x2.splat(this.lambda));
    const s = f64x2.sqrt(f64x2.add(square, f64x2.splat(1)));
    return f64x2.div(square, f64x2.add(f64x2.add(s, s), f64x2.splat(2)));
  }

  /** −η²/λ */
  private negatedShare(eta: v128): v128 {
    return f64x2.pmax(
      f64x2.div(f64x2.mul(eta, eta), f64x2.splat(-this.lambda)),
      f64x2.splat(<f64>MARGIN - 1),
    );
  }

  /** Σ log(1 + x) over four numbers, with one logarithm: (1 + a)(1 + b) = 1 + (a + b + ab). */
  @inline
  private static sumOfLog1p(low: v128, high: v128): f64 {
    const pairs = f64x2.add(f64x2.add(low, high), f64x2.mul(low, high));
    const a = f64x2.extract_lane(pairs, 0);
    const b = f64x2.extract_lane(pairs, 1);
    return min(a, b) < -0.99 ? Math.log1p(a) + Math.log1p(b) : Math.log1p(a + b + a * b);
  }
}

export class LaplacePrior extends SeparablePrior<Laplace> {
  /** The largest |η| that a step may reach. */
  readonly bound: f32;

  constructor(lambda: f64) {
    super(new Laplace(<f32>lambda));
    this.bound = <f32>Math.sqrt(lambda) * (1 - MARGIN);
  }

  maxStep(direction: Direction, eta: usize): f64 {
    let fastest = f32x4.splat(0);
    for (let i = 0; i < direction.count; i++) {
      const delta = direction.delta(i);
      const ahead = v128.xor(v128.load(eta + direction.offset(i)), Quad.sign(delta));
      const room = f32x4.pmax(f32x4.sub(f32x4.splat(this.bound), ahead), f32x4.splat(1e-20));
      fastest = f32x4.pmax(fastest, f32x4.div(f32x4.abs(delta), room));
    }
    return 1.0 / <f64>Quad.max(fastest);
  }
}
