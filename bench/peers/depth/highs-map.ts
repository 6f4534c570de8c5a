/** The MAP as a linear program in CPLEX's format: y = a + p − n, and y_u − y_v = r − f, all four at least 0. */
export function mapAsLp(values: ArrayLike<number>, edges: Uint32Array, weights: ArrayLike<number>): string {
  const costs = Array.from(values, (_, u) => `+ p${u} + n${u}`);
  const rows = Array.from(weights, (weight, edge) => {
    const [u, v] = edges.subarray(2 * edge);
    costs.push(`+ ${Math.abs(weight)} r${edge} + ${Math.abs(weight)} f${edge}`);
    return `p${u} - n${u} - p${v} + n${v} - r${edge} + f${edge} = ${values[v] - values[u]}`;
  });
  return ['Minimize', ...costs, 'Subject To', ...rows, 'End'].join('\n');
}
