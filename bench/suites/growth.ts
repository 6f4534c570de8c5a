import { jobsOf } from '../harness/jobs';
import { repeated } from '../harness/measure';
import { baselineRelease } from '../harness/releases';
import {
  printParagraph,
  printTable,
  showCount,
  showMegabytes,
  showPercent,
  showRatio,
  showSeconds,
} from '../harness/report';
import type { Settings, Suite } from '../harness/suite';
import type { Jobs, Run, TextRun } from './jobs/growth-jobs';
import { svm } from './jobs/growth-svm';

const LABELS = 10_000;
const DOCUMENTS = 20_000;
const CHUNKING_PASSES = 4;
const COPIES = 10;
/** They have 2,001,480 pixels. */
const HORSES = 181;
const PIXEL_PASSES = 2;

const runJob = jobsOf<Jobs>('bench/suites/jobs/growth-jobs.ts');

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
    const row = (kind: 'multiclass' | 'multilabel', count: number): string[] => {
      const result = runJob(kind, count, LABELS);
      const { pairs, loadSeconds, secondsPerInput, peakBytesInUse } = result;
      return [
        ...[kind, showCount(count), pairs, ...runCells(result), showSeconds(loadSeconds)],
        ...[`${(1e6 * secondsPerInput).toFixed(0)} µs`, showMegabytes(peakBytesInUse)],
      ];
    };
    printParagraph(
      'Generated documents with one label or three, three words for each label, and twenty words of noise by ' +
        "Zipf's law. Options are the defaults. Each row is one run in a new process, which then saves the model, " +
        'loads it and evaluates it on further documents.',
    );
    printTable([
      ['Structure', 'Documents', 'Pairs', ...RUN_COLUMNS, 'Load', 'Evaluate, each', 'Peak memory by then'],
      row('multiclass', DOCUMENTS),
      row('multilabel', DOCUMENTS / 4),
      row('multilabel', DOCUMENTS),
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

const pixels: Suite = {
  title: 'Two million pixels',
  data: ['horses'],
  async run(): Promise<void> {
    const baseline = await baselineRelease();
    const row = (name: string, isStreamed: boolean): string[] => {
      const { peakBytes, startBytes } = runJob('pixels', HORSES, isStreamed, PIXEL_PASSES, false);
      const added = peakBytes - startBytes;
      const cells = [name, ...[startBytes, added, peakBytes].map(showMegabytes)];
      if (baseline === undefined) return cells;
      const old = runJob('pixels', HORSES, isStreamed, PIXEL_PASSES, true);
      const shares = [added / (old.peakBytes - old.startBytes), peakBytes / old.peakBytes];
      return [...cells, showMegabytes(old.peakBytes), ...shares.map(showRatio)];
    };
    const compared = baseline ? [`Peak of ${baseline.version}`, 'Added, over its', 'Peak, over its'] : [];
    printParagraph(
      `${PIXEL_PASSES} passes of an associative graph on ${HORSES} horses, with the features of examples/horses.ts.`,
    );
    printTable([
      ['Examples', 'Memory before training', 'Added by training', 'Peak memory', ...compared],
      row('In an array', false),
      row('From a generator', true),
    ]);
  },
};

const PARTS = {
  'growth-labels': manyLabels,
  'growth-text': moreText,
  'growth-pixels': pixels,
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
