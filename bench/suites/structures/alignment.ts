import {
  type Example,
  evaluate,
  type MatchingEvaluation,
  type MatchingInput,
  matching,
  type TrainOptions,
  train,
} from 'maxmargin';
import { bestMatching } from 'maxmargin/inference';
import { Counts, candidateMaker, distanceOf } from '../../../examples/alignment-features';
import { madeUpLinkage } from '../../../examples/made-up-records';
import { type AlignedPair, alignedPairs, sentencePairs } from '../../data/hansards';
import { timed } from '../../harness/measure';
import { printParagraph, printTable, showPercent, showSeconds, tell } from '../../harness/report';
import type { Suite } from '../../harness/suite';

const TRAINING_PAIRS = 100;
const THRESHOLDS = Array.from({ length: 26 }, (_, i) => i / 50);
const DISTANCE_WEIGHTS = [0.4, 0.8, 1.2, 1.6];
const GRID = [1, 2, 3, 4, 6].map((missed) => ({ costs: { missed } }));
const RECORDS = 50_000;
const MAX_SECONDS = 30;

type Figures = Pick<MatchingEvaluation, 'precision' | 'recall' | 'f1'>;

interface Aligner {
  setting: string;
  align(pair: AlignedPair): number[][];
}

/** Och and Ney's figures, counted apart from `evaluate`. */
function measure({ align }: Aligner, pairs: readonly AlignedPair[]): Figures {
  let [predicted, sure, inSure, inPossible] = [0, 0, 0, 0];
  for (const pair of pairs) {
    const found = new Set(align(pair).map(String));
    predicted += found.size;
    for (const [i, j, optional] of pair.links) {
      const isFound = Number(found.has(`${i},${j}`));
      inPossible += isFound;
      if (optional) continue;
      sure++;
      inSure += isFound;
    }
  }
  return {
    precision: inPossible / predicted,
    recall: inSure / sure,
    f1: (inSure + inPossible) / (predicted + sure),
  };
}

function bestOn<Each extends Aligner>(pairs: readonly AlignedPair[], aligners: Each[]): Each {
  const scores = aligners.map((aligner) => measure(aligner, pairs).f1);
  return aligners[scores.indexOf(Math.max(...scores))];
}

function remembered<Value>(work: (pair: AlignedPair) => Value): (pair: AlignedPair) => Value {
  const known = new Map<AlignedPair, Value>();
  return (pair) => known.get(pair) ?? (known.set(pair, work(pair)).get(pair) as Value);
}

async function alignWords(): Promise<void> {
  const [dev, all] = [alignedPairs('dev'), alignedPairs('test')];
  const [training, test] = [all.slice(0, TRAINING_PAIRS), all.slice(TRAINING_PAIRS)];
  const text = [...sentencePairs('unaligned'), ...dev, ...all];
  const counts = new Counts(text);
  const diceOf = remembered((pair) => counts.dice(pair));
  const byDice = (weight: number): Aligner[] =>
    THRESHOLDS.map((threshold) => ({
      setting: `threshold ${threshold}${weight === 0 ? '' : `, ${weight} × distance`}`,
      align: (pair) =>
        bestMatching(
          diceOf(pair).map((row, i) =>
            row.map((dice, j) => dice - weight * distanceOf(pair, i, j) - threshold),
          ),
        ).output,
    }));
  const inputOf = remembered(candidateMaker(text));
  const examplesOf = (pairs: AlignedPair[]): Example<MatchingInput, AlignedPair['links']>[] =>
    pairs.map((pair) => ({ input: inputOf(pair), output: pair.links }));

  tell('Aligning words');
  const fits = [];
  for (const options of GRID) {
    const examples = examplesOf(training);
    const [model, seconds] = await timed(() => train(matching<number>(), examples, options));
    const setting = `missed ${options.costs.missed}`;
    fits.push({
      model,
      seconds,
      setting,
      align: (pair: AlignedPair): number[][] => model.predict(inputOf(pair)),
    });
  }
  const learned = bestOn(dev, fits);
  const aligners: [string, Aligner][] = [
    ['Dice alone', bestOn([...dev, ...training], byDice(0))],
    ['Dice less distance', bestOn([...dev, ...training], DISTANCE_WEIGHTS.flatMap(byDice))],
    ['`matching()`', learned],
  ];
  const figures = aligners.map(([, aligner]) => measure(aligner, test));
  printParagraph(
    `Hansards, ${test.length} sentence pairs. The model trained on ${training.length} others in ` +
      `${showSeconds(learned.seconds)}, and ${learned.model.report?.replaced} of those were replaced.`,
  );
  printTable([
    ['Scores', 'Setting', 'Precision', 'Recall', 'Alignment error', 'Below Dice alone by'],
    ...figures.map(({ precision, recall, f1 }, row) => [
      aligners[row][0],
      aligners[row][1].setting,
      ...[precision, recall, 1 - f1, 1 - (1 - f1) / (1 - figures[0].f1)].map(showPercent),
    ]),
  ]);
  if (Math.abs(evaluate(learned.model, examplesOf(test)).f1 - figures[2].f1) > 1e-12)
    throw new Error('evaluate does not give the alignment error rate.');
}

async function linkRecords(): Promise<void> {
  const rows = [['Candidates', 'Solver', 'Training', 'Gap', 'Prediction', 'F1']];
  const solvers: Record<string, TrainOptions['solver'][]> = {
    blocks: [undefined],
    scattered: [undefined, 'smo', 'min-max'],
  };
  for (const layout of ['blocks', 'scattered'] as const) {
    const [known, fresh] = [1, 2].map((seed) => madeUpLinkage(RECORDS, layout, seed));
    for (const solver of solvers[layout]) {
      tell(`Linking records, ${layout}`);
      const [model, seconds] = await timed(() =>
        train(matching(), [known], {
          solver,
          onProgress: (now) => (now.seconds > MAX_SECONDS ? 'stop' : undefined),
        }),
      );
      const [, predicting] = await timed(() => model.predict(fresh.input));
      rows.push([
        layout,
        `\`${model.options.solver}\`${solver ? '' : ' (default)'}`,
        showSeconds(seconds),
        showPercent(model.report?.gap ?? Number.NaN),
        showSeconds(predicting),
        showPercent(evaluate(model, [fresh]).f1),
      ]);
    }
  }
  printParagraph(
    `Two made-up lists of 50,000 records with 10 candidates each, as one example. Training is stopped after ${MAX_SECONDS} s.`,
  );
  printTable(rows);
}

export const alignment: Suite = {
  title: 'Matchings',
  data: ['hansards'],
  async run(): Promise<void> {
    await alignWords();
    await linkRecords();
  },
};
