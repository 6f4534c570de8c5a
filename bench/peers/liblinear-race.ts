import { readFileSync } from 'node:fs';
import { timed } from '../measure';
import { scratchPath, writeScratch } from '../paths';
import { run } from '../run';
import { activeFeatures } from './binary-features';

export interface Finish {
  /** Of the whole process, which reads the examples from a file. */
  seconds: number;
  primal: number;
  dual: number;
}

interface Row {
  features: number[];
  label: number;
}

/** ½‖w‖² + C · Σ hinge, from a model file with a line of weights for each feature. */
function primalOf(model: string, rows: readonly Row[], C: number): number {
  const [header, body] = model.split('\nw\n');
  const numbers = (line: string): number[] => line.trim().split(' ').map(Number);
  const labels = numbers(/^label (.*)/m.exec(header)?.[1] ?? '');
  const weights = body.trim().split('\n').map(numbers);
  let total = weights.flat().reduce((sum, weight) => sum + weight ** 2 / 2, 0);
  for (const { features, label } of rows) {
    const scores = labels.map((_, k) => features.reduce((sum, feature) => sum + weights[feature][k], 0));
    const augmented = scores.map((score, k) => score + Number(labels[k] !== label));
    total += C * (Math.max(...augmented) - scores[labels.indexOf(label)]);
  }
  return total;
}

/** Writes vectors of zeros and ones, and gives a function that runs the Crammer-Singer SVM on them to a tolerance. */
export function crammerSinger(
  examples: readonly { input: number[]; output: string }[],
  C: number,
): (epsilon: number) => Promise<Finish> {
  const labels = [...new Set(examples.map(({ output }) => output))];
  const rows = examples.map(({ input, output }) => ({
    features: activeFeatures(input),
    label: labels.indexOf(output),
  }));
  const lines = rows.map(({ features, label }) =>
    [label, ...features.map((index) => `${index + 1}:1`)].join(' '),
  );
  const data = writeScratch('liblinear.txt', `${lines.join('\n')}\n`);
  const model = scratchPath('liblinear.model');
  return async (epsilon) => {
    const [log, seconds] = await timed(() =>
      run(
        ['liblinear-train', '-s', '4', '-c', String(C), '-e', String(epsilon), data, model],
        'This needs LIBLINEAR. On Debian: apt install liblinear-tools',
      ),
    );
    const dual = -Number(/Objective value = (\S+)/.exec(log)?.[1]);
    if (Number.isNaN(dual)) throw new Error(`LIBLINEAR printed no objective:\n${log}`);
    return { seconds, primal: primalOf(readFileSync(model, 'utf8'), rows, C), dual };
  };
}
