import { definitions, headlineOf, type Tasks } from '../structures/table';

/** A gap in percent, to three significant digits, since it may be very small. */
export const showGap = (gap: number): string => `${Number((100 * gap).toPrecision(3))}%`;

export const percent = (fraction: number): string => (100 * fraction).toFixed(2);

/** An error is in the data's own units, which may be of any size. */
export const showError = (error: number): string => `${Number(error.toPrecision(4))}`;

/** The `validation` of a pass, with its name. */
export const showHeadline = (kind: keyof Tasks, figure: number): string =>
  definitions[kind].figures ? `${headlineOf(kind)} ${showError(figure)}` : `F1 ${percent(figure)}%`;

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
