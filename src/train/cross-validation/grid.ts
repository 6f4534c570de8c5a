import { LimitError, optionError } from '../../../bindings/errors';
import { describe, isRecord } from '../../base/values';
import type { Options } from '../../structures/contract';

const MAX_SETTINGS = 100_000;

function product(grid: unknown): Options[] {
  if (!isRecord(grid)) {
    throw optionError(
      `grid must be an object such as { C: [0.1, 1] }, or a list of them, not ${describe(grid)}`,
    );
  }
  let settings: Options[] = [{}];
  for (const [key, values] of Object.entries(grid)) {
    if (!Array.isArray(values) || values.length === 0) {
      throw optionError(`the grid's ${describe(key)} must be a list of values, not ${describe(values)}`);
    }
    if (settings.length * values.length > MAX_SETTINGS) {
      throw new LimitError(`a grid may have at most ${MAX_SETTINGS} settings`);
    }
    settings = settings.flatMap((setting) => Array.from(values, (value) => ({ ...setting, [key]: value })));
  }
  return settings;
}

/** Every combination of a grid's values, the last key changing fastest; for a list of grids, those of each. */
export const expandGrid = (grid: unknown): Options[] =>
  Array.isArray(grid) && grid.length > 0 ? Array.from(grid, product).flat() : product(grid);

function assign(options: unknown, [name, ...rest]: readonly string[], value: unknown): Options {
  const group = isRecord(options) ? options : {};
  return { ...group, [name]: rest.length === 0 ? value : assign(group[name], rest, value) };
}

/** A copy of `options` with a setting's values. `'prior.lambda'` changes that member and keeps the others. */
export const applySetting = (options: Options, setting: Options): Options =>
  Object.entries(setting)
    .map(([key, value]) => ({ path: key.split('.'), value }))
    .sort((a, b) => a.path.length - b.path.length)
    .reduce((merged, { path, value }) => assign(merged, path, value), { ...options });
