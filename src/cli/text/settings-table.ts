import type { Options } from '../../structures/contract';
import { definitions, type Tasks } from '../../structures/kinds';
import { isError } from '../../structures/structure';
import type { CrossValidation } from '../../train/cross-validation/cross-validate';
import { flagOf } from '../flags/option-flags';
import { percent, showError, showFigure } from './figures';
import { align } from './text-table';

/** A setting as the flags that `train` takes for it. */
export const showSetting = (setting: Options): string =>
  Object.entries(setting)
    .map(([name, value]) => {
      if (typeof value === 'boolean') return value ? flagOf(name) : `--no-${flagOf(name).slice(2)}`;
      if (typeof value !== 'object') return `${flagOf(name)} ${value}`;
      return `${flagOf(name)} '${JSON.stringify(value).replaceAll("'", "'\\''")}'`;
    })
    .join(' ');

export function showSettings({ metric, results, best }: CrossValidation, kind: keyof Tasks): string {
  const show = isError(definitions[kind], metric) ? showError : percent;
  const summary = `${metric} ${showFigure(kind, metric, best.mean)} ± ${show(best.deviation)} over ${best.scores.length} folds`;
  if (results.length === 1) return `${summary}\n`;
  const rows = results.map(({ setting, mean, deviation }) => [
    showSetting(setting),
    show(mean),
    show(deviation),
  ]);
  const table = align([['setting', `${metric}`, 'deviation'], ...rows]);
  return `${table}\nbest: ${showSetting(best.setting)}, with ${summary}\n`;
}
