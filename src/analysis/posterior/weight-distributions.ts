// MaxEnDNet's posterior of one weight. Under each prior its mean, which is the saved weight, determines it.

import type { Core } from '../../../bindings/core';

export interface WeightDistribution {
  variance(mean: number): number;
  /** KL(posterior ‖ prior), in nats. */
  divergence(mean: number): number;
  /** A draw for each mean, from the core's seeded noise. */
  draw(core: Core, means: ArrayLike<number>): Float64Array;
}

function normal(variance: (mean: number) => number): Omit<WeightDistribution, 'divergence'> {
  return {
    variance,
    draw(core: Core, means: ArrayLike<number>): Float64Array {
      core.call.drawNormals(means.length);
      return core.doubles().map((noise, i) => means[i] + Math.sqrt(variance(means[i])) * noise);
    },
  };
}

function gaussian(variance: number): WeightDistribution {
  return { ...normal(() => variance), divergence: (mean) => (mean * mean) / (2 * variance) };
}

/** Two exponential tails. With s = √(λ·mean² + 1), their scales are ((1 + s)/√λ ± mean) / 2. */
function exactLaplace(lambda: number): WeightDistribution {
  const s = (mean: number): number => Math.sqrt(lambda * mean * mean + 1);
  return {
    variance: (mean) => (s(mean) * (1 + s(mean))) / lambda,
    divergence: (mean) => s(mean) - 1 - Math.log1p((s(mean) - 1) / 2),
    draw(core: Core, means: ArrayLike<number>): Float64Array {
      core.call.drawExponentials(2 * means.length);
      const noise = core.doubles();
      return new Float64Array(means).map((mean, i) => {
        const spread = (1 + s(mean)) / Math.sqrt(lambda);
        return ((spread + mean) * noise[2 * i] - (spread - mean) * noise[2 * i + 1]) / 2;
      });
    },
  };
}

/** E|x| for x ~ N(z, 1), which is 2φ(z) + z·(2Φ(z) − 1), where 2Φ(z) − 1 = 2φ(z)·(z + z³/3 + z⁵/15 + …). */
function meanAbsolute(z: number): number {
  if (Math.abs(z) > 8) return Math.abs(z);
  let sum = 1;
  for (let term = z * z, odd = 3; sum + term > sum; term *= (z * z) / odd, odd += 2) sum += term;
  return Math.sqrt(2 / Math.PI) * Math.exp((-z * z) / 2) * sum;
}

/** A Gaussian whose variance solves Σ = √((Σ + mean²)/λ). Its divergence is from the Laplace prior itself. */
function variationalLaplace(lambda: number): WeightDistribution {
  const variance = (mean: number): number => (1 + Math.sqrt(1 + 4 * lambda * mean * mean)) / (2 * lambda);
  return {
    ...normal(variance),
    divergence(mean: number): number {
      const scaled = lambda * variance(mean);
      const z = mean / Math.sqrt(variance(mean));
      return Math.sqrt(scaled) * meanAbsolute(z) - Math.log((Math.PI * Math.E * scaled) / 2) / 2;
    },
  };
}

const isScale = (value: unknown): value is number =>
  typeof value === 'number' && value >= 1e-30 && value <= 1e30;

/** `prior` comes from a model file. */
export function weightDistribution(prior: unknown): WeightDistribution | undefined {
  const { kind, variance, lambda, method } = Object(prior) as Record<string, unknown>;
  if (kind === 'gaussian' && isScale(variance)) return gaussian(variance);
  if (kind === 'laplace' && isScale(lambda) && method === 'exact') return exactLaplace(lambda);
  if (kind === 'laplace' && isScale(lambda) && method === 'variational') return variationalLaplace(lambda);
  return undefined;
}
