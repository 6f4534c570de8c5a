import { definitions, type Tasks } from '../../structures/kinds';
import { headlineOf, isError } from '../../structures/structure';

/** A gap in percent, to three significant digits, since it may be very small. */
export const showGap = (gap: number): string => `${Number((100 * gap).toPrecision(3))}%`;

export const percent = (fraction: number): string => (100 * fraction).toFixed(2);

/** An error is in the data's own units, which may be of any size. */
export const showError = (error: number): string => `${Number(error.toPrecision(4))}`;

/** The figure that `evaluate` has under `key`: an error as it is, and a share in percent. */
export const showFigure = (kind: keyof Tasks, key: string | null, figure: number): string =>
  isError(definitions[kind], key) ? showError(figure) : `${percent(figure)}%`;

/** The `validation` of a pass, with its name. */
export function showHeadline(kind: keyof Tasks, figure: number): string {
  const key = headlineOf(definitions[kind]);
  return `${key === 'f1' ? 'F1' : key} ${showFigure(kind, key, figure)}`;
}

/** `toLocaleString` would load the locale data, which slows every short run. */
export const showWhole = (n: number): string => String(n).replace(/\B(?=(\d{3})+$)/g, ',');

export const showCount = (n: number, one: string, many = `${one}s`): string =>
  `${showWhole(n)} ${n === 1 ? one : many}`;

export function showDuration(seconds: number): string {
  const whole = Math.ceil(seconds);
  if (whole < 60) return `${whole} s`;
  const minutes = Math.floor(whole / 60);
  return minutes < 60
    ? `${minutes} min ${whole % 60} s`
    : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
