import { Quad } from '../../numeric/simd';
import { Prior, SeparablePrior } from './prior';

/** R = w²/2σ², R* = σ²η²/2, w = σ²η. */
@final
class Gaussian {
  constructor(readonly variance: f32) {}

  weight(eta: v128, _at: usize): v128 {
    return f32x4.mul(eta, f32x4.splat(this.variance));
  }

  derivative(_eta: v128, _at: usize): v128 {
    return f32x4.splat(this.variance);
  }

  prox(point: v128, rate: v128, _at: usize): v128 {
    return f32x4.div(point, Quad.addProduct(f32x4.splat(1), rate, f32x4.splat(1 / this.variance)));
  }

  penalty(weight: v128, _at: usize): v128 {
    return f64x2.mul(Quad.wideProduct(weight, weight), f64x2.splat(0.5 / <f64>this.variance));
  }

  conjugate(eta: v128, _at: usize): v128 {
    return f64x2.mul(Quad.wideProduct(eta, eta), f64x2.splat(0.5 * <f64>this.variance));
  }
}

export function gaussianPrior(variance: f64): Prior {
  const prior = new SeparablePrior<Gaussian>(new Gaussian(<f32>variance));
  prior.isQuadratic = true;
  prior.isIdentity = variance == 1;
  return prior;
}
