import { jobsOf } from '../harness/jobs';
import { printParagraph, printTable, showCount, showMegabytes, showSeconds } from '../harness/report';
import type { Suite } from '../harness/suite';
import type { Cost, Jobs, Trace } from './jobs/scale-jobs';

const TOKENS = 1_000_000;
const MODELS = 10_000;
const PREDICTIONS = 10_000_000;

const runJob = jobsOf<Jobs>('bench/suites/jobs/scale-jobs.ts');

function costRow(job: string, tokens: number, labels: number, cost: Cost): string[] {
  return [
    job,
    ...[tokens, labels].map(showCount),
    showSeconds(cost.seconds),
    ((1e6 * cost.seconds) / tokens).toFixed(1),
    ...[cost.startBytes, cost.peakBytes].map(showMegabytes),
  ];
}

const predictRow = (tokens: number, labels: number): string[] =>
  costRow('predict', tokens, labels, runJob('predict', tokens, labels));

const trainRow = (tokens: number, labels: number): string[] =>
  costRow('train, one pass', tokens, labels, runJob('train', tokens, labels));

const traceRow = (loop: string, { seconds, stageBytes }: Trace): string[] => [
  loop,
  showSeconds(seconds),
  ...stageBytes.map(showMegabytes),
];

export const scale: Suite = {
  title: 'Long inputs, many labels and long runs',
  data: [],
  async run(): Promise<void> {
    printParagraph(
      'One made-up sequence, with the built-in templates. Each row is one run in a new process, and memory is ' +
        "that process's resident set.",
    );
    printTable([
      ['Job', 'Tokens', 'Labels', 'Time', 'µs per token', 'Memory before', 'Peak memory'],
      predictRow(TOKENS / 10, 10),
      predictRow(TOKENS, 10),
      predictRow(TOKENS / 10, 125),
      predictRow(TOKENS / 10, 500),
      trainRow(TOKENS / 10, 10),
      trainRow(TOKENS, 10),
    ]);
    const loaded = `${showCount(MODELS)} models loaded, used once and dropped`;
    printParagraph(
      'The highest resident memory that was sampled in each fifth of a loop, with 10 labels and the word as the only feature.',
    );
    printTable([
      ['Loop', 'Time', 'First', 'Second', 'Third', 'Fourth', 'Last'],
      traceRow(`${loaded}, synchronously`, runJob('loadInOneLoop', MODELS)),
      traceRow(`${loaded}, yielding after each`, runJob('loadAndYield', MODELS)),
      traceRow(
        `${showCount(PREDICTIONS)} predictions of two tokens, one of them new`,
        runJob('predictNewTokens', PREDICTIONS),
      ),
    ]);
  },
};
