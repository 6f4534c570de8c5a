import { multiclass, train } from 'maxmargin';
import { ocr } from '../data';
import type { Jobs, Run, TextRun } from '../growth-jobs';
import { repeated, timed } from '../measure';
import { fromRoot } from '../paths';
import { crammerSinger, type Finish } from '../peers/liblinear-race';
import {
  printParagraph,
  printTable,
  showCount,
  showMegabytes,
  showPercent,
  showRatio,
  showSeconds,
  tell,
} from '../report';
import { run } from '../run';
import type { Settings, Suite } from '../suite';

const LABELS = 10_000;
const BROWN_PASSES = 3;
const CHUNKING_PASSES = 4;
const COPIES = 10;
/** LIBLINEAR's default tolerance is 0.1. */
const RACES = [
  { C: 0.1, epsilon: 1 },
  { C: 0.1, epsilon: 0.1 },
  { C: 1, epsilon: 0.1 },
];

function runJob<Name extends keyof Jobs>(
  name: Name,
  ...values: Parameters<Jobs[Name]>
): Awaited<ReturnType<Jobs[Name]>> {
  const job = [name, JSON.stringify(values)];
  tell(`Running ${job.join(' ')}`);
  return JSON.parse(run([process.execPath, ...process.execArgv, fromRoot('bench/growth-jobs.ts'), ...job]));
}

const RUN_COLUMNS = ['Passes', 'Gap', 'CPU time', 'Peak memory', 'Model'];

const runCells = ({ passEnds, gap, seconds, peakBytes, modelBytes }: Run): string[] => [
  String(passEnds.length),
  showPercent(gap),
  showSeconds(seconds),
  ...[peakBytes, modelBytes].map(showMegabytes),
];

/** Leaves out the first pass, which also reads the examples. */
const secondsPerPass = ({ passEnds }: Run): number =>
  (passEnds[passEnds.length - 1] - passEnds[0]) / (passEnds.length - 1);

const manyLabels: Suite = {
  title: `${showCount(LABELS)} labels`,
  data: [],
  async run(): Promise<void> {
    const row = (kind: 'multiclass' | 'multilabel', count: number, pairs: 'all' | 'seen'): string[] => [
      kind,
      showCount(count),
      pairs,
      ...runCells(runJob(kind, count, LABELS, { pairs })),
    ];
    printParagraph(
      'Generated documents with one label or three, three words for each label, and twenty words of noise by ' +
        "Zipf's law. Options are the defaults but for `pairs`. Each row is one run in a new process.",
    );
    printTable([
      ['Structure', 'Documents', 'Pairs', ...RUN_COLUMNS],
      row('multiclass', 10_000, 'all'),
      row('multilabel', 5000, 'all'),
      row('multilabel', 10_000, 'seen'),
    ]);
  },
};

const brown: Suite = {
  title: 'The whole Brown corpus',
  data: [],
  async run(): Promise<void> {
    const result = runJob('brown', BROWN_PASSES);
    printParagraph(
      `m3n with the built-in templates and the full tag set, stopped after ${BROWN_PASSES} passes.`,
    );
    printTable([
      ['Tokens', 'Words', 'Tags', ...RUN_COLUMNS],
      [...[result.tokens, result.words, result.labels].map(showCount), ...runCells(result)],
    ]);
  },
};

const moreText: Suite = {
  title: `${COPIES} times CoNLL-2000`,
  data: ['conll2000'],
  async run({ repeats }: Settings): Promise<void> {
    const small = await repeated(repeats, () => runJob('chunking', 1, CHUNKING_PASSES));
    const large = runJob('chunking', COPIES, CHUNKING_PASSES);
    const row = (
      name: string,
      figure: (result: TextRun) => number,
      show: (value: number) => string,
    ): string[] => [name, show(figure(small)), show(figure(large)), showRatio(figure(large) / figure(small))];
    printParagraph(
      `${CHUNKING_PASSES} passes of m3n with the chunking templates. The added sentences repeat the tags, draw their ` +
        "words anew, and gain new words by Heaps' law.",
    );
    printTable([
      ['', 'CoNLL-2000', 'Enlarged', 'Ratio'],
      row('Tokens', ({ tokens }) => tokens, showCount),
      row('Words', ({ words }) => words, showCount),
      row('CPU time of a pass after the first', secondsPerPass, showSeconds),
      row('Peak memory', ({ peakBytes }) => peakBytes, showMegabytes),
      row('Of that, added by training', ({ peakBytes, startBytes }) => peakBytes - startBytes, showMegabytes),
    ]);
  },
};

const svm: Suite = {
  title: 'The multiclass SVM beside LIBLINEAR',
  data: ['ocr'],
  async run({ repeats }: Settings): Promise<void> {
    const letters = ocr().flatMap(({ input, output }) =>
      input.map((pixels, position) => ({ input: pixels, output: output[position] })),
    );
    const reach = async (C: number, goal: number): Promise<Finish> => {
      const [{ report }, seconds] = await timed(() =>
        train(multiclass(), letters, {
          C,
          tolerance: 1e-6,
          onProgress: ({ primal }) => ((primal as number) <= goal ? 'stop' : undefined),
        }),
      );
      return { seconds, primal: report?.primal ?? Number.NaN, dual: report?.dual ?? Number.NaN };
    };
    const cells = ({ primal, dual, seconds }: Finish): string[] => [
      primal.toFixed(1),
      dual.toFixed(1),
      showSeconds(seconds),
    ];
    const rows: string[][] = [];
    for (const { C, epsilon } of RACES) {
      tell(`C = ${C}, -e ${epsilon}`);
      const peer = crammerSinger(letters, C);
      const theirs = await repeated(repeats, () => peer(epsilon));
      const ours = await repeated(repeats, () => reach(C, theirs.primal));
      rows.push([
        String(C),
        String(epsilon),
        ...cells(theirs),
        ...cells(ours),
        showRatio(theirs.seconds / ours.seconds),
      ]);
    }
    printParagraph(
      `All ${showCount(letters.length)} OCR letters. LIBLINEAR -s 4 runs to its tolerance -e, and we run until our primal is as ` +
        'low as that of its model. Its time is that of its process, which reads a file; ours is that of `train` on arrays.',
    );
    printTable([
      ['C', '-e', 'Its primal', 'Its dual', 'Its time', 'Our primal', 'Our dual', 'Our time', 'Speed-up'],
      ...rows,
    ]);
  },
};

const PARTS = {
  'growth-labels': manyLabels,
  'growth-brown': brown,
  'growth-text': moreText,
  'growth-svm': svm,
};

/** The whole suite, and each of its parts by a name of its own. */
export const growthSuites: Record<string, Suite> = {
  growth: {
    title: 'Growth in labels and in text',
    data: Object.values(PARTS).flatMap(({ data }) => data),
    async run(settings: Settings): Promise<void> {
      for (const part of Object.values(PARTS)) {
        printParagraph(`### ${part.title}`);
        await part.run(settings);
      }
    },
  },
  ...PARTS,
};
