import type { SingleBar } from 'cli-progress';
import type { Progress } from '../../base/training';
import type { Tasks } from '../../structures/kinds';
import { showDuration, showGap, showHeadline } from '../text/figures';
import { type Goal, secondsLeft } from './time-left';

/** A bar on standard error, or `undefined` if that is not a terminal. Once stopped, it is erased for good. */
export async function startBar(): Promise<SingleBar | undefined> {
  if (!process.stderr.isTTY) return undefined;
  const { default: library } = await import('cli-progress');
  const bar = new library.SingleBar(
    // `linewrap` cuts long lines instead of changing the terminal's mode, which a killed run would leave set.
    { format: '{bar} {status}', barsize: 24, clearOnComplete: true, linewrap: true },
    library.Presets.shades_classic,
  );
  bar.start(1, 0, { status: 'reading the examples' });
  return bar;
}

/** Shows how near a fit with these passes is to its goal. The bar never goes back. */
export function showProgress(
  bar: SingleBar,
  history: readonly Progress[],
  goal: Goal,
  kind: keyof Tasks,
): void {
  const { pass, gap, validation, seconds } = history[history.length - 1];
  const left = secondsLeft(history, goal);
  const done = left !== undefined && seconds > 0 ? seconds / (seconds + left) : 0;
  const status = [
    `pass ${pass}`,
    ...(gap === null ? [] : [`gap ${showGap(gap)}`]),
    ...(validation === undefined ? [] : [`validation ${showHeadline(kind, validation)}`]),
    left === undefined ? 'time left unknown' : `about ${showDuration(left)} left`,
  ];
  bar.update(Math.max(bar.getProgress(), done), { status: status.join(', ') });
}
