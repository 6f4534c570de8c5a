import { deepStrictEqual } from 'node:assert';
import { tagger, train } from 'maxmargin';
import { CHUNKING_TEMPLATES } from '../data/chunking-templates';
import { conll2000 } from '../data/sets';
import { entrySize } from '../harness/entry-size';
import { median } from '../harness/measure';
import { fromRoot, writeScratch } from '../harness/paths';
import { printParagraph, printTable, showCount, showMegabytes } from '../harness/report';
import { run } from '../harness/run';
import type { Suite } from '../harness/suite';

const PROCESSES_PER_REPEAT = 5;
/** The training sentences that make chunkers of about 0.2 and 1 MB, and then all of them. */
const SENTENCES = [80, 1500, Number.POSITIVE_INFINITY];

interface Phase {
  name: string;
  milliseconds: number;
  /** Pages of memory touched for the first time. */
  pages: number;
}

const total = (phases: Phase[], key: 'milliseconds' | 'pages'): number =>
  phases.reduce((sum, phase) => sum + phase[key], 0);

/** The names of the figures for one model, and the figures. */
async function measureModel(sentences: number, processes: number): Promise<[string, string][]> {
  const model = await train(
    tagger({ templates: CHUNKING_TEMPLATES }),
    conll2000('train').slice(0, sentences),
  );
  const bytes = model.save();
  const path = writeScratch('cold-start.bin', bytes);
  const [{ input }] = conll2000('test');
  const runs = Array.from({ length: processes }, (): Phase[] => {
    const printed = run([
      process.execPath,
      fromRoot('bench/suites/jobs/cold-start.js'),
      path,
      JSON.stringify(input),
    ]);
    const { phases, output } = JSON.parse(printed);
    deepStrictEqual(output, model.predict(input));
    return phases;
  });
  const showMedian = (figure: (phases: Phase[]) => number): string => median(runs.map(figure)).toFixed(1);
  const times = runs[0].map(({ name }, index): [string, string] => [
    name,
    showMedian((phases) => phases[index].milliseconds),
  ]);
  return [
    ['Model', showMegabytes(bytes.length)],
    ...times.slice(0, -1),
    ['all four', showMedian((phases) => total(phases.slice(0, -1), 'milliseconds'))],
    ['new pages of memory', showCount(median(runs.map((phases) => total(phases.slice(0, -1), 'pages'))))],
    ...times.slice(-1),
  ];
}

export const coldStart: Suite = {
  title: 'Cold start and size',
  data: ['conll2000'],
  async run({ repeats }): Promise<void> {
    const processes = PROCESSES_PER_REPEAT * repeats;
    const columns: [string, string][][] = [];
    for (const sentences of SENTENCES) columns.push(await measureModel(sentences, processes));
    printParagraph(`Milliseconds to a chunker's first sentence, as medians of ${processes} new processes.`);
    printTable(columns[0].map(([name], row) => [name, ...columns.map((column) => column[row][1])]));
    const { bundled, served } = entrySize(fromRoot('dist/index.js'));
    printParagraph(
      `Gzipped, with the wasm, the main entry is ${showCount(bundled)} bytes as a minified bundle, and ` +
        `${showCount(served)} as the files in dist/.`,
    );
  },
};
