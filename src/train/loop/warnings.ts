// What to tell a user whose training ended badly.

import type { Report } from '../../base/training';
import type { Definition } from '../../structures/contract';

/** Accuracy is usually final at this gap. */
const WIDE_GAP = 0.1;

/** How a fit ended, and the options as the user gave them. */
export interface Ending {
  readonly report: Report;
  readonly options: { readonly maxPasses?: number; readonly C?: number; readonly scale?: unknown };
}

function faultOf(
  { report, options }: Ending,
  definition: Definition,
  mindsLimit: boolean,
): string | undefined {
  const { stop, passes, gap, uninformative } = report;
  const isLimited = stop === 'max-passes' && options.maxPasses !== undefined;
  if (stop === 'stopped' || (isLimited && !mindsLimit)) return undefined;
  const unscaled = options.scale === false ? 'leave scale at its default, ' : '';
  if (stop === 'max-passes' && gap !== null && (isLimited || gap > WIDE_GAP)) {
    const remedy = definition.slowRemedy ?? `${unscaled}allow more passes or lower C`;
    return `training stopped at its limit of passes, ${passes}, with a gap of ${(100 * gap).toPrecision(3)}% to the optimum; ${remedy}`;
  }
  if (!uninformative) return undefined;
  return (
    'the model is no more accurate on its own training data than always answering the commonest label; ' +
    `${unscaled}give it features that tell the labels apart, raise C, or give a rare label a higher cost`
  );
}

/** One warning for all these fits, if any needs one. A limit on passes that the user set is a fault only if `mindsLimit`. */
export function warningOf(
  endings: readonly Ending[],
  definition: Definition,
  mindsLimit = false,
): string | undefined {
  const faults = endings.flatMap((ending) => faultOf(ending, definition, mindsLimit) ?? []);
  if (faults.length === 0 || endings.length === 1) return faults[0];
  return `${faults.length} of ${endings.length} fits ended badly. In the first, ${faults[0]}`;
}

export function warnOf(endings: readonly Ending[], definition: Definition): void {
  const warning = warningOf(endings, definition);
  if (warning !== undefined) console.warn(`maxmargin: ${warning}`);
}
