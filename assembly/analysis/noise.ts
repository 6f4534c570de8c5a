// Noise is drawn here because JavaScript engines round their logarithms differently.

import { answer, figures } from '../io';
import { Random } from '../numeric/random';

let noise!: Random;

export function seedNoise(seed: f64): void {
  noise = new Random(<u64>seed);
}

function uniform(): f64 {
  return (<f64>noise.below(1 << 30) + 0.5) / <f64>(1 << 30);
}

/** The result is `count` draws from the exponential distribution of mean 1. */
export function drawExponentials(count: i32): void {
  figures.resize(count);
  for (let i = 0; i < count; i++) figures[i] = -Math.log(uniform());
  answer<f64>(figures);
}

/** The result is `count` draws from the standard normal distribution, by Marsaglia's polar method. */
export function drawNormals(count: i32): void {
  figures.length = 0;
  while (figures.length < count) {
    const x = 2 * uniform() - 1;
    const y = 2 * uniform() - 1;
    const square = x * x + y * y;
    if (square >= 1) continue;
    const scale = Math.sqrt((-2 * Math.log(square)) / square);
    figures.push(x * scale);
    if (figures.length < count) figures.push(y * scale);
  }
  answer<f64>(figures);
}
