export const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

/** The sample standard deviation. */
export function deviation(values: readonly number[]): number {
  const centre = mean(values);
  return Math.sqrt(values.reduce((sum, value) => sum + (value - centre) ** 2, 0) / (values.length - 1));
}

export const showShare = (fraction: number): string => `${(100 * fraction).toFixed(1)}%`;

/** The mean and standard deviation of fractions, in per cent. */
export const showSpread = (fractions: readonly number[]): string =>
  `${(100 * mean(fractions)).toFixed(1)} ± ${(100 * deviation(fractions)).toFixed(1)}`;
