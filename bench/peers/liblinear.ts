import { scratchPath, writeScratch } from '../harness/paths';
import { run } from '../harness/run';
import { activeFeatures } from './binary-features';

/** The dual objective at which LIBLINEAR's Crammer-Singer SVM ends, on vectors of zeros and ones. */
export function crammerSingerOptimum(
  examples: readonly { input: number[]; output: string }[],
  C: number,
): number {
  const labels = [...new Set(examples.map(({ output }) => output))];
  const lines = examples.map(({ input, output }) =>
    [labels.indexOf(output), ...activeFeatures(input).map((index) => `${index + 1}:1`)].join(' '),
  );
  const data = writeScratch('liblinear.txt', `${lines.join('\n')}\n`);
  const log = run(
    ['liblinear-train', '-s', '4', '-c', String(C), '-e', '0.0001', data, scratchPath('liblinear.model')],
    'This needs LIBLINEAR. On Debian: apt install liblinear-tools',
  );
  const objective = /Objective value = (\S+)/.exec(log);
  if (!objective) throw new Error(`LIBLINEAR printed no objective:\n${log}`);
  // It minimises the negated dual.
  return -Number(objective[1]);
}
