// Minimises any objective in f64 by Newton's method. A maximum becomes T·log Σ exp(·/T) and |w| becomes
// √(w² + T²), a weight that may not be negative adds −T·log w, and the temperature T falls until that no longer matters.

import { times } from '../../structures/support';
import {
  type Enumeration,
  leadOf,
  logSumExp,
  type Objective,
  type Penalty,
  penaltyOf,
  sum,
} from './objective';

/** The value, slope and curvature. */
function smoothPenalty(penalty: Penalty, w: number, T: number): number[] {
  if ('l1' in penalty) {
    const { l1, l2 } = penalty;
    const size = Math.hypot(w, T);
    return [l1 * size + (l2 * w * w) / 2, (l1 * w) / size + l2 * w, (l1 * T * T) / size ** 3 + l2];
  }
  const s = Math.sqrt(penalty.lambda * w * w + 1);
  return [penaltyOf(penalty, w), (penalty.lambda * w) / (s + 1), penalty.lambda / (s * (s + 1))];
}

export function smoothed(
  { terms, examples }: Enumeration,
  objective: Objective,
  weights: number[],
  T: number,
) {
  const { loss, C, penalty, mean } = objective;
  const penalties = weights.map((w, k) => {
    const barrier = terms[k].isNonNegative ? [-T * Math.log(w), -T / w, T / w ** 2] : [0, 0, 0];
    return smoothPenalty(penalty, w - (mean?.[k] ?? 0), T).map((item, order) => item + barrier[order]);
  });
  const heat = loss === 'hinge' ? T : 1;
  const logits = examples.map(({ rivals }) =>
    rivals.map((rival) => (leadOf(rival, weights) + (loss === 'hinge' ? rival.loss : 0)) / heat),
  );
  const logZ = logits.map(logSumExp);
  const value =
    sum(penalties.map(([r]) => r)) + C * heat * sum(examples.map(({ weight }, i) => weight * logZ[i]));
  const derivatives = () => {
    const size = weights.length;
    const gradient = penalties.map(([, slope]) => slope);
    const hessian = times(size, () => new Float64Array(size));
    for (let k = 0; k < size; k++) hessian[k][k] = penalties[k][2];
    const addSquare = (vector: [number, number][], scale: number) => {
      for (const a of vector) for (const b of vector) hessian[a[0]][b[0]] += scale * a[1] * b[1];
    };
    examples.forEach(({ weight, rivals }, i) => {
      const expected = new Map<number, number>();
      rivals.forEach(({ change }, z) => {
        const p = Math.exp(logits[i][z] - logZ[i]);
        if (p < 1e-30) return;
        for (const [k, amount] of change) expected.set(k, (expected.get(k) ?? 0) + p * amount);
        addSquare(change, (C * weight * p) / heat);
      });
      for (const [k, amount] of expected) gradient[k] += C * weight * amount;
      addSquare([...expected], (-C * weight) / heat);
    });
    return { gradient, hessian };
  };
  return { value, derivatives };
}

/** The lower triangle L with L·Lᵀ = matrix. A pivot lost in rounding gives a column of zeros. */
export function cholesky(matrix: ArrayLike<number>[]): Float64Array[] {
  const lower = matrix.map(() => new Float64Array(matrix.length));
  lower.forEach((row, i) => {
    for (let j = 0; j <= i; j++) {
      const other = lower[j];
      let rest = matrix[i][j];
      for (let k = 0; k < j; k++) rest -= row[k] * other[k];
      if (j < i) row[j] = other[j] > 0 ? rest / other[j] : 0;
      else row[i] = rest > 1e-13 * matrix[i][i] ? Math.sqrt(rest) : 0;
    }
  });
  return lower;
}

/** L⁻¹·vector */
export function forwardSolve(lower: Float64Array[], vector: number[]): number[] {
  const x = [...vector];
  lower.forEach((row, i) => {
    for (let k = 0; k < i; k++) x[i] -= row[k] * x[k];
    x[i] = row[i] > 0 ? x[i] / row[i] : 0;
  });
  return x;
}

function solve(matrix: Float64Array[], vector: number[]): number[] {
  const lower = cholesky(matrix);
  const x = forwardSolve(lower, vector);
  for (let i = x.length - 1; i >= 0; i--) {
    x[i] = lower[i][i] > 0 ? x[i] / lower[i][i] : 0;
    for (let k = 0; k < i; k++) x[k] -= lower[i][k] * x[i];
  }
  return x;
}

export function solveByNewton(problem: Enumeration, objective: Objective): number[] {
  const isBounded = problem.terms.some((term) => term.isNonNegative);
  const isSmooth = !isBounded && objective.loss === 'log' && !(objective.penalty as { l1?: number }).l1;
  let weights = objective.mean ?? problem.terms.map((term) => (term.isNonNegative ? 1 : 0));
  for (let T = isSmooth ? 1e-7 : 1; T > 5e-8; T /= 4) {
    for (let steps = 0; ; steps++) {
      if (steps === 200) throw new Error(`Newton's method did not converge at T = ${T}`);
      const start = weights;
      const { value, derivatives } = smoothed(problem, objective, start, T);
      const { gradient, hessian } = derivatives();
      const step = solve(hessian, gradient);
      const promised = sum(step.map((item, k) => item * gradient[k]));
      if (promised < 1e-3 * T) break;
      for (let length = 1; length > 1e-20; length /= 2) {
        weights = start.map((w, k) => w - length * step[k]);
        if (smoothed(problem, objective, weights, T).value < value - 0.25 * length * promised) break;
      }
    }
  }
  return weights;
}
