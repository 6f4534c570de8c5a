// The MAP of a Gaussian CRF minimises |y − a|² + Σ w_uv·(y_u − y_v)², so it solves (I + L)·y = a, where L is the
// graph's weighted Laplacian matrix. That is done by conjugate gradients.

/** Of the residual, relative to the estimates. */
const TOLERANCE = 1e-4;

export function gaussianMap(
  estimates: Float64Array,
  edges: Uint32Array,
  weights: Float64Array,
): Float64Array {
  const count = estimates.length;
  const [y, image] = [new Float64Array(count), new Float64Array(count)];
  const [residual, direction] = [estimates.slice(), estimates.slice()];
  let squares = estimates.reduce((sum, estimate) => sum + estimate ** 2, 0);
  const goal = TOLERANCE ** 2 * squares;
  while (squares > goal) {
    image.set(direction);
    for (let edge = 0; edge < weights.length; edge++) {
      const u = edges[2 * edge];
      const v = edges[2 * edge + 1];
      const pull = weights[edge] * (direction[u] - direction[v]);
      image[u] += pull;
      image[v] -= pull;
    }
    let curvature = 0;
    for (let u = 0; u < count; u++) curvature += direction[u] * image[u];
    const [step, before] = [squares / curvature, squares];
    squares = 0;
    for (let u = 0; u < count; u++) {
      y[u] += step * direction[u];
      residual[u] -= step * image[u];
      squares += residual[u] ** 2;
    }
    for (let u = 0; u < count; u++) direction[u] = residual[u] + (squares / before) * direction[u];
  }
  return y;
}
