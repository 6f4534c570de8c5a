// The multiclass SVM beside LIBLINEAR, to the same value of the same objective.

import { type Example, type Features, multiclass, train } from 'maxmargin';
import { conll2000, ocr } from '../../data/sets';
import { repeated, timed } from '../../harness/measure';
import { fromRoot, scratchPath } from '../../harness/paths';
import { printParagraph, printTable, showRatio, showSeconds, tell } from '../../harness/report';
import { run } from '../../harness/run';
import type { Settings, Suite } from '../../harness/suite';
import { crammerSinger, type Instance, reading, writeLibsvm } from '../../peers/liblinear-race';

type Examples = Example<Features, string>[];
type Letter = Example<number[], string>;

const DENSE_LETTERS = 15_000;
const CHUNKED_SENTENCES = 4000;
/** LIBLINEAR's default tolerance is 0.1. */
const RACES = [
  { C: 0.1, epsilon: 1 },
  { C: 0.1, epsilon: 0.1 },
  { C: 1, epsilon: 1 },
  { C: 1, epsilon: 0.1 },
];

const letters = (): Letter[] =>
  ocr().flatMap(({ input, output }) => input.map((pixels, at) => ({ input: pixels, output: output[at] })));

/** Evenly spread letters, less the mean of each pixel, so that no value is 0. */
function centredLetters(): Letter[] {
  const all = letters();
  const some = Array.from(
    { length: DENSE_LETTERS },
    (_, i) => all[Math.floor((i * all.length) / DENSE_LETTERS)],
  );
  const means = some[0].input.map((_, i) => some.reduce((sum, { input }) => sum + input[i], 0) / some.length);
  return some.map(({ input, output }) => ({
    input: input.map((pixel, i) => Number((pixel - means[i]).toFixed(4))),
    output,
  }));
}

/** A token's chunk tag, from the words and tags within two places. */
const tokens = (): Examples =>
  conll2000('train')
    .slice(0, CHUNKED_SENTENCES)
    .flatMap(({ input, output }) =>
      output.map((label, at) => ({
        input: [-2, -1, 0, 1, 2].flatMap((step) =>
          (input[at + step] ?? []).map((field, column) => `${step} ${column} ${field}`),
        ),
        output: label,
      })),
    );

const DATA: Record<string, () => Examples> = {
  'OCR letters': letters,
  'Centred letters': centredLetters,
  'Chunk tags': tokens,
};

function toInstances(examples: Examples): Instance[] {
  const idIn = (ids: Map<string, number>, name: string): number =>
    ids.get(name) ?? ids.set(name, ids.size + 1).size;
  const [attributes, labels] = [new Map<string, number>(), new Map<string, number>()];
  return examples.map(({ input, output }) => {
    const pairs = (input as (string | number)[])
      .map((item, i) => (typeof item === 'string' ? [idIn(attributes, item), 1] : [i + 1, item]))
      .filter(([, value]) => value !== 0)
      .sort(([a], [b]) => a - b);
    return {
      indices: pairs.map(([index]) => index),
      values: pairs.map(([, value]) => value),
      label: idIn(labels, output),
    };
  });
}

/** The objective that LIBLINEAR has. */
const SVM = { learner: 'm3n', scale: false } as const;

/** The first pass at whose end the primal is at most `goal`. */
async function passesTo(examples: Examples, C: number, goal: number): Promise<number> {
  const { report } = await train(multiclass(), examples, {
    ...SVM,
    C,
    tolerance: 0,
    onProgress: ({ primal }) => ((primal as number) <= goal ? 'stop' : undefined),
  });
  return report?.passes as number;
}

async function race(name: string, examples: Examples, repeats: number): Promise<string[][]> {
  const instances = toInstances(examples);
  const file = writeLibsvm(instances);
  const read = await repeated(repeats, () => reading(file));
  const rows: string[][] = [];
  for (const { C, epsilon } of RACES) {
    tell(`${name}, C = ${C}, -e ${epsilon}`);
    const theirs = await repeated(repeats, () => crammerSinger(file, instances, C, epsilon));
    const maxPasses = await passesTo(examples, C, theirs.primal);
    const alone = await repeated(repeats, async () => {
      const [{ report }, seconds] = await timed(() =>
        train(multiclass(), examples, { ...SVM, C, tolerance: 0, maxPasses }),
      );
      return { seconds, primal: report?.primal as number };
    });
    const flags = [
      '-o',
      scratchPath('race.bin'),
      ...['--learner', SVM.learner, '--scale', `${SVM.scale}`],
      '-C',
      `${C}`,
      '--tolerance',
      '0',
      '--max-passes',
      `${maxPasses}`,
    ];
    const whole = await repeated(repeats, async () => {
      const [, seconds] = await timed(() =>
        run([process.execPath, fromRoot('dist/cli.js'), 'train', file, ...flags]),
      );
      return { seconds };
    });
    const times = (its: number, ours: number): string[] => [
      showSeconds(its),
      showSeconds(ours),
      showRatio(its / ours),
    ];
    rows.push([
      ...[name, `${C}`, `${epsilon}`, theirs.primal.toFixed(1), alone.primal.toFixed(1)],
      ...times(theirs.seconds - read.seconds, alone.seconds),
      ...times(theirs.seconds, whole.seconds),
    ]);
  }
  return rows;
}

export const svm: Suite = {
  title: 'The multiclass SVM beside LIBLINEAR',
  data: ['ocr', 'conll2000'],
  async run({ repeats }: Settings): Promise<void> {
    const rows: string[][] = [];
    for (const [name, load] of Object.entries(DATA)) rows.push(...(await race(name, load(), repeats)));
    printParagraph(
      'LIBLINEAR -s 4 runs to its tolerance -e, and we run the passes that bring our primal as low as that of its ' +
        'model. Training alone is its process less the time to read the file, and our `train` on arrays. The whole ' +
        'processes read the same LIBSVM file and write a model.',
    );
    printTable([
      [
        ...['Data', 'C', '-e', 'Its primal', 'Ours'],
        ...['Its training', 'Ours', 'Speed-up', 'Its process', 'Ours', 'Speed-up'],
      ],
      ...rows,
    ]);
  },
};
