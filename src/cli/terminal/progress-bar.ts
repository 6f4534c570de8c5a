import type { SingleBar } from 'cli-progress';
import type { Progress } from '../../base/training';
import type { Tasks } from '../../structures/kinds';
import { showDuration, showGap, showHeadline } from '../text/figures';
import { type Goal, secondsLeft } from './time-left';

interface ProgressBar {
  update(pass: Progress): void;
  /** Erases the bar; later updates draw nothing. */
  stop(): void;
}

interface FitCounter {
  update(fit: number, pass: number): void;
  stop(): void;
}

/** A bar on standard error, or `undefined` if that is not a terminal. */
async function startBar(): Promise<SingleBar | undefined> {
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

/** Shows which of several fits is running. */
export async function startFitCounter(total: number): Promise<FitCounter | undefined> {
  const bar = await startBar();
  if (bar === undefined) return undefined;
  let latest = 0;
  return {
    update(fit: number, pass: number): void {
      // With an executor, several are running.
      latest = Math.max(latest, fit);
      if (fit === latest) bar.update(fit / total, { status: `fit ${fit + 1} of ${total}, pass ${pass}` });
    },
    stop: (): void => bar.stop(),
  };
}

/** Shows how near one fit is to its goal. */
export async function startProgressBar(goal: Goal, kind: keyof Tasks): Promise<ProgressBar | undefined> {
  const bar = await startBar();
  if (bar === undefined) return undefined;
  const history: Progress[] = [];
  let done = 0;
  return {
    update(pass: Progress): void {
      history.push(pass);
      const left = secondsLeft(history, goal);
      if (left !== undefined && pass.seconds > 0) done = Math.max(done, pass.seconds / (pass.seconds + left));
      const status = [
        `pass ${pass.pass}`,
        ...(pass.gap === null ? [] : [`gap ${showGap(pass.gap)}`]),
        ...(pass.validation === undefined ? [] : [`validation ${showHeadline(kind, pass.validation)}`]),
        left === undefined ? 'time left unknown' : `about ${showDuration(left)} left`,
      ];
      bar.update(done, { status: status.join(', ') });
    },
    stop: (): void => bar.stop(),
  };
}
