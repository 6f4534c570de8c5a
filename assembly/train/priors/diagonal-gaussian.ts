import { Quad } from '../../numeric/simd';
import { Floats } from '../../numeric/vector';
import { Prior, SeparablePrior } from './prior';

/** A Gaussian with a variance for each weight. */
@final
class DiagonalGaussian {
  constructor(readonly variances: Floats) {}

  weight(eta: v128, at: usize): v128 {
    return f32x4.mul(eta, this.derivative(eta, at));
  }

  derivative(_eta: v128, at: usize): v128 {
    return v128.load(this.variances.data + at);
  }

  prox(point: v128, rate: v128, at: usize): v128 {
    return f32x4.div(point, f32x4.add(f32x4.splat(1), f32x4.div(rate, this.derivative(point, at))));
  }

  penalty(weight: v128, at: usize): v128 {
    return f64x2.mul(
      Quad.wideProduct(weight, f32x4.div(weight, this.derivative(weight, at))),
      f64x2.splat(0.5),
    );
  }

  conjugate(eta: v128, at: usize): v128 {
    return f64x2.mul(Quad.wideProduct(eta, this.weight(eta, at)), f64x2.splat(0.5));
  }
}

export function diagonalGaussianPrior(variances: Floats): Prior {
  const prior = new SeparablePrior<DiagonalGaussian>(new DiagonalGaussian(variances));
  prior.isQuadratic = true;
  return prior;
}
