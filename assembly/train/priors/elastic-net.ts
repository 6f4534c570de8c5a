import { Quad } from '../../numeric/simd';
import { Prior, SeparablePrior } from './prior';

/** R = l1·|w| + l2·w²/2, R* = max(0, |η| − l1)²/(2·l2), w = sign(η)·max(0, |η| − l1)/l2. */
@final
class ElasticNet {
  private readonly inverseL2: f32;

  constructor(
    readonly l1: f32,
    readonly l2: f32,
  ) {
    this.inverseL2 = <f32>1 / l2;
  }

  weight(eta: v128, _at: usize): v128 {
    return f32x4.mul(Quad.shrink(eta, this.l1), f32x4.splat(this.inverseL2));
  }

  derivative(eta: v128, _at: usize): v128 {
    return v128.and(f32x4.ge(f32x4.abs(eta), f32x4.splat(this.l1)), f32x4.splat(this.inverseL2));
  }

  @inline
  prox(point: v128, rate: v128, _at: usize): v128 {
    const reach = f32x4.mul(rate, f32x4.splat(this.l1));
    const shrunk = f32x4.sub(point, f32x4.pmin(f32x4.pmax(point, f32x4.neg(reach)), reach));
    return f32x4.div(shrunk, Quad.addProduct(f32x4.splat(1), rate, f32x4.splat(this.l2)));
  }

  @inline
  penalty(weight: v128, _at: usize): v128 {
    const size = f32x4.abs(weight);
    const linear = Quad.wideProduct(size, f32x4.splat(this.l1));
    return f64x2.add(linear, f64x2.mul(Quad.wideProduct(size, size), f64x2.splat(0.5 * <f64>this.l2)));
  }

  @inline
  conjugate(eta: v128, _at: usize): v128 {
    const excess = Quad.shrink(eta, this.l1);
    return f64x2.mul(Quad.wideProduct(excess, excess), f64x2.splat(0.5 / <f64>this.l2));
  }
}

/** With `l2` = 0 only its penalty has a meaning. */
export function elasticNetPrior(l1: f64, l2: f64): Prior {
  return new SeparablePrior<ElasticNet>(new ElasticNet(<f32>l1, <f32>l2));
}
