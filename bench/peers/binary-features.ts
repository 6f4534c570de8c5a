/** The indices of the ones in a vector of zeros and ones, then one more index for a constant feature. */
export function activeFeatures(vector: readonly number[]): number[] {
  return [...vector, 1].flatMap((value, index) => (value ? [index] : []));
}
