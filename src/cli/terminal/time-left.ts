import type { Progress } from '../../base/training';

/** Training ends at whichever of these it meets first. */
export interface Goal {
  readonly tolerance: number;
  readonly maxPasses: number;
}

/**
 * The seconds that training still needs, or `undefined` while that cannot be told. It extends the fall of
 * log gap over the later half of the passes, since the first ones fall much faster than the rest.
 */
export function secondsLeft(
  history: readonly Progress[],
  { tolerance, maxPasses }: Goal,
): number | undefined {
  if (history.length < 2) return undefined;
  const now = history[history.length - 1];
  const then = history[(history.length >> 1) - 1];
  const elapsed = now.seconds - then.seconds;
  const toLastPass = ((maxPasses - now.pass) * elapsed) / (now.pass - then.pass);
  if (now.gap === null || then.gap === null || tolerance === 0) return toLastPass;
  if (now.gap <= tolerance) return 0;
  if (now.gap >= then.gap) return undefined;
  return Math.min(toLastPass, (elapsed * Math.log(now.gap / tolerance)) / Math.log(then.gap / now.gap));
}
