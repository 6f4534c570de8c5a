/** A gap in percent, to three significant digits, since it may be very small. */
export const showGap = (gap: number): string => `${Number((100 * gap).toPrecision(3))}%`;

export const percent = (fraction: number): string => (100 * fraction).toFixed(2);

export const showCount = (n: number, one: string, many = `${one}s`): string =>
  `${String(n).replace(/\B(?=(\d{3})+$)/g, ',')} ${n === 1 ? one : many}`;

export function showDuration(seconds: number): string {
  const whole = Math.ceil(seconds);
  if (whole < 60) return `${whole} s`;
  const minutes = Math.floor(whole / 60);
  return minutes < 60
    ? `${minutes} min ${whole % 60} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
