import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { timed } from '../harness/measure';
import { scratchPath, writeScratch } from '../harness/paths';
import { run } from '../harness/run';

export interface Instance {
  /** Ascending, from 1. */
  indices: number[];
  values: number[];
  label: number;
}

export interface Finish {
  /** Of the whole process. */
  seconds: number;
  primal: number;
}

const PROGRAM = 'liblinear-train';

export function writeLibsvm(instances: readonly Instance[]): string {
  const lines = instances.map(({ indices, values, label }) =>
    [label, ...indices.map((index, i) => `${index}:${values[i]}`)].join(' '),
  );
  return writeScratch('race.libsvm', `${lines.join('\n')}\n`);
}

/** ½‖w‖² + C · Σ hinge, from a model file with a line of weights for each feature, and a last one for the bias. */
function primalOf(model: string, instances: readonly Instance[], C: number): number {
  const [header, body] = model.split('\nw\n');
  const numbers = (line: string): number[] => line.trim().split(' ').map(Number);
  const labels = numbers(/^label (.*)/m.exec(header)?.[1] ?? '');
  const weights = body.trim().split('\n').map(numbers);
  let total = weights.flat().reduce((sum, weight) => sum + weight ** 2 / 2, 0);
  for (const { indices, values, label } of instances) {
    const scores = weights[weights.length - 1].map((bias, k) =>
      indices.reduce((sum, index, i) => sum + values[i] * weights[index - 1][k], bias),
    );
    const augmented = scores.map((score, k) => score + Number(labels[k] !== label));
    total += C * (Math.max(...augmented) - scores[labels.indexOf(label)]);
  }
  return total;
}

/** Runs the Crammer-Singer SVM, with a bias, on the file of these instances until its tolerance `epsilon` is met. */
export async function crammerSinger(
  file: string,
  instances: readonly Instance[],
  C: number,
  epsilon: number,
): Promise<Finish> {
  const model = scratchPath('liblinear.model');
  const [, seconds] = await timed(() =>
    run(
      [PROGRAM, '-s', '4', '-B', '1', '-c', String(C), '-e', String(epsilon), file, model],
      'This needs LIBLINEAR. On Debian: apt install liblinear-tools',
    ),
  );
  return { seconds, primal: primalOf(readFileSync(model, 'utf8'), instances, C) };
}

/** The time to start and to read the file. */
export async function reading(file: string): Promise<{ seconds: number }> {
  // It checks its options only once it has read the file.
  const [{ stderr }, seconds] = await timed(() =>
    spawnSync(PROGRAM, ['-B', '1', '-c', '0', file, scratchPath('liblinear.model')], { encoding: 'utf8' }),
  );
  if (!stderr?.includes('C <= 0')) throw new Error(`LIBLINEAR was to refuse C = 0, but said: ${stderr}`);
  return { seconds };
}
