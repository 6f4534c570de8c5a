import { copyFileSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import Benchmark from 'benchmark';
import { load, tokenize } from 'maxmargin';
import { readText } from '../data/sets';
import { entrySize } from '../harness/entry-size';
import { median } from '../harness/measure';
import { fromRoot, scratchPath, writeScratch } from '../harness/paths';
import { baselineRelease, currentRelease, type Release } from '../harness/releases';
import { printParagraph, printTable, showCount, showMegabytes, showRatio, tell } from '../harness/report';
import { run } from '../harness/run';
import type { Suite } from '../harness/suite';
import * as crfsuite from '../peers/crfsuite';
import { chunkingSource } from './jobs/chunkers';
import {
  CRF_CHUNKER,
  chunkedTexts,
  type Deployed,
  EXTRACTOR,
  EXTRACTOR_SENTENCES,
  M3N_CHUNKER,
  OTHER_KINDS,
} from './jobs/deployed-models';

/** What jobs/cold-start.js prints. Times are in milliseconds. */
type Figures = Record<'import' | 'read' | 'load' | 'first' | 'firstPass' | 'laterPasses', number>;

interface Subject {
  name: string;
  release: Release;
  entry: 'maxmargin' | 'maxmargin/predict';
  isBaseline?: boolean;
}

interface Result {
  subject: Subject;
  path: string;
  runs: Figures[];
  /** What the first copy of the model adds to a process, and what a second does. */
  memory: { firstBytes: number; secondBytes: number };
}

const PASSES = 5;
/** Left to itself, glibc keeps a freed block that is no larger than one it has freed before. */
const NODE_FOR_MEMORY = ['env', 'MALLOC_MMAP_THRESHOLD_=131072', process.execPath, '--expose-gc'];
const showTime = (milliseconds: number): string => milliseconds.toFixed(milliseconds < 100 ? 1 : 0);
const middle = ({ runs }: Result, figure: (run: Figures) => number): number => median(runs.map(figure));
const coldTime = (run: Figures): number => run.import + run.read + run.load + run.first;
const allPasses = (run: Figures): number => run.firstPass + run.laterPasses;

const trained = new Set<string>();

/** Another release's model does not change, so it is kept from run to run. */
async function modelFile({ name, train }: Deployed, { release, isBaseline }: Subject): Promise<string> {
  const path = join(release.project, `${name.replace(/\W+/g, '-')}.bin`);
  if (trained.has(path) || (isBaseline && existsSync(path))) return path;
  tell(`Training the ${name} with ${release.version}`);
  writeFileSync(path, (await train(release.library)).save());
  trained.add(path);
  return path;
}

/** The subjects take turns, so that a busy moment of the machine falls on all. */
async function measure(
  model: Deployed,
  subjects: Subject[],
  processes: number,
  inputs = model.inputs(),
): Promise<Result[]> {
  const given = [writeScratch('inputs.json', JSON.stringify(inputs)), JSON.stringify(model.inputs()[0])];
  function inNewProcess<Answer>(
    { release, entry }: Subject,
    path: string,
    node = [process.execPath],
  ): Answer {
    // The entry is found from the script's folder.
    const script = join(release.project, 'cold-start.js');
    copyFileSync(fromRoot('bench/suites/jobs/cold-start.js'), script);
    return JSON.parse(run([...node, script, entry, path, ...given]));
  }
  const results: Result[] = [];
  for (const subject of subjects.filter(({ entry }) => model.isPortable || entry === 'maxmargin')) {
    const path = await modelFile(model, subject);
    results.push({ subject, path, runs: [], memory: inNewProcess(subject, path, NODE_FOR_MEMORY) });
  }
  for (let round = 0; round < processes; round++)
    for (const { subject, path, runs } of results) runs.push(inNewProcess(subject, path));
  return results;
}

/** A time, and how many times as fast that is as the baseline among `results` and as a peer's time. */
function compared(
  result: Result,
  results: Result[],
  figure: (run: Figures) => number,
  peer?: number,
): string {
  const time = middle(result, figure);
  const baseline = results.find(({ subject }) => subject.isBaseline);
  const ratios = [
    baseline &&
      baseline !== result &&
      `${showRatio(middle(baseline, figure) / time)} ${baseline.subject.name}`,
    peer !== undefined && `${showRatio(peer / time)} CRFsuite`,
  ].filter(Boolean);
  return showTime(time) + (ratios.length > 0 ? ` (${ratios.join(', ')})` : '');
}

function printStarts(measured: Map<Deployed, Result[]>): void {
  const phases = ['import', 'read', 'load', 'first'] as const;
  printParagraph(
    'Milliseconds from the import to one answer, and the resident memory that loading and that answer add once the ' +
      "bytes are dropped. The first copy also pays for the engine's compilers.",
  );
  printTable([
    [
      'Model',
      'Entry',
      'File',
      'Gzipped',
      'Import',
      'Read',
      '`load`',
      'First `predict`',
      'All four',
      'Memory',
      'Of a second copy',
    ],
    ...[...measured].flatMap(([{ name }, results]) =>
      results.map((result) => [
        name,
        result.subject.name,
        showMegabytes(statSync(result.path).size),
        showMegabytes(gzipSync(readFileSync(result.path)).length),
        ...phases.map((phase) => showTime(middle(result, (run) => run[phase]))),
        compared(result, results, coldTime),
        showMegabytes(result.memory.firstBytes),
        showMegabytes(result.memory.secondBytes),
      ]),
    ),
  ]);
}

/** Milliseconds for a pass over ready-made attributes. The model is kept from run to run. */
function peerPass(name: string, sourceOf: (part: 'train' | 'test') => crfsuite.Source): number {
  const path = scratchPath(`${name}.crfsuite-model`);
  if (!existsSync(path)) {
    tell(`Training the ${name} with CRFsuite`);
    crfsuite.train(sourceOf('train'), crfsuite.elasticNet(30), path);
  }
  return 1000 * crfsuite.readyMadeSeconds(path, sourceOf('test'));
}

/** The attributes that our extractor makes of each token, with the token's tag. */
function extractorSource(path: string, part: 'train' | 'test'): crfsuite.Source {
  const model = load(readFileSync(path), 'extractor');
  const texts = chunkedTexts(part).slice(0, part === 'train' ? EXTRACTOR_SENTENCES : undefined);
  const examples = texts.map(({ input, output }) => {
    const tokens = tokenize(input);
    const attributes = tokens.map(() => new Map<string, number>());
    for (const { position, attribute, value } of model.attributes(input))
      attributes[position].set(attribute, value);
    const tags = tokens.map(({ start }) => {
      const span = output.find((each) => each.start <= start && start < each.end);
      return span ? `${span.start === start ? 'B' : 'I'}-${span.label}` : 'O';
    });
    return { input: attributes, output: tags };
  });
  return crfsuite.writeAttributes(`extractor-${part}`, examples);
}

function printPasses(sentences: number, rows: [name: string, results: Result[], peer: number][]): void {
  printParagraph(
    `Milliseconds for passes over the CoNLL-2000 test set in a new process, beside ${crfsuite.version()}, which is ` +
      'given ready-made attributes.',
  );
  printTable([
    ['Model', 'Entry', 'First pass', 'Five passes', 'A sentence in the last four, in µs'],
    ...rows.flatMap(([name, results, peer]) =>
      results.map((result) => [
        name,
        result.subject.name,
        compared(result, results, (run) => run.firstPass, peer),
        compared(result, results, allPasses, PASSES * peer),
        showTime(middle(result, (run) => (1000 * run.laterPasses) / (PASSES - 1) / sentences)),
      ]),
    ),
  ]);
}

/** One input again and again, through each release's main entry, once the code is warm. */
function printOneInput(measured: Map<Deployed, Result[]>): void {
  const isMain = ({ subject }: Result): boolean => subject.entry === 'maxmargin';
  const rows = [...measured].map(([{ name, inputs }, results]) => {
    const [input] = inputs();
    const times = results.filter(isMain).map(({ subject, path }) => {
      const model = subject.release.library.load(readFileSync(path));
      model.predict(input);
      const benchmark = new Benchmark(() => model.predict(input), { maxTime: 0.3 }).run();
      if (benchmark.error) throw benchmark.error;
      return showTime(1e6 * benchmark.stats.mean);
    });
    return [name, ...times];
  });
  const [results] = measured.values();
  printTable([
    ['One short input, in µs', ...results.filter(isMain).map(({ subject }) => subject.name)],
    ...rows,
  ]);
}

/** Whole processes, with Node's own start. */
function printCommandLine(results: Result[], processes: number): void {
  const text = readText('conll2000', 'test.txt.gz');
  const files = { 'one sentence': text.slice(0, text.indexOf('\n\n') + 1), 'the test set': text };
  const commands = results.filter(({ subject }) => subject.entry === 'maxmargin');
  const rows = Object.entries(files).map(([name, content]) => {
    const data = writeScratch('predict.txt', content);
    const times = commands.map(({ subject, path }) => {
      const once = (): number => {
        const start = performance.now();
        run([process.execPath, join(subject.release.root, 'dist/cli.js'), 'predict', path, data]);
        return performance.now() - start;
      };
      return median(Array.from({ length: processes }, once));
    });
    return [name, ...times.map(showTime)];
  });
  printTable([['`maxmargin predict`, in ms', ...commands.map(({ subject }) => subject.name)], ...rows]);
}

function printSizes(subjects: Subject[]): void {
  const rows = subjects.map(({ name, release, entry }) => {
    const { bundled, served } = entrySize(join(release.root, entry.replace('maxmargin', 'dist'), 'index.js'));
    return [name, showCount(bundled), showCount(served)];
  });
  printTable([['Bytes gzipped, with the wasm', 'As a minified bundle', 'As the files in dist/'], ...rows]);
}

export const coldStart: Suite = {
  title: 'Size, cold start and the speed of prediction',
  data: ['conll2000', 'cora', 'ud-english-ewt'],
  async run({ repeats }): Promise<void> {
    const [release, baseline] = [await currentRelease(), await baselineRelease()];
    const subjects: Subject[] = [
      { name: '`maxmargin/predict`', release, entry: 'maxmargin/predict' },
      { name: '`maxmargin`', release, entry: 'maxmargin' },
    ];
    if (baseline)
      subjects.push({ name: baseline.version, release: baseline, entry: 'maxmargin', isBaseline: true });
    const processes = 2 * repeats + 1;
    printParagraph(
      `Each figure is the median of ${processes} new processes for the M3N chunker and the extractor, and of ` +
        `${repeats} for the rest. Each release has its own models.`,
    );
    printSizes(subjects);

    const [chunking, extracting] = [
      await measure(M3N_CHUNKER, subjects, processes),
      await measure(EXTRACTOR, subjects, processes),
    ];
    const crf = await measure(CRF_CHUNKER, subjects, repeats);
    const measured = new Map([
      [M3N_CHUNKER, chunking],
      [CRF_CHUNKER, crf],
      [EXTRACTOR, extracting],
    ]);
    for (const model of OTHER_KINDS) measured.set(model, await measure(model, subjects, repeats));
    printStarts(measured);

    const chunkingPeer = peerPass('chunker', chunkingSource);
    const extractingPeer = peerPass('extractor', (part) => extractorSource(extracting[0].path, part));
    const sentences = EXTRACTOR.inputs();
    const document = await measure(EXTRACTOR, subjects, repeats, [sentences.join('\n')]);
    printPasses(sentences.length, [
      [M3N_CHUNKER.name, chunking, chunkingPeer],
      [CRF_CHUNKER.name, crf, chunkingPeer],
      ['extractor, from raw strings', extracting, extractingPeer],
      ['the same, as one document', document, extractingPeer],
    ]);
    printOneInput(measured);
    printCommandLine(chunking, repeats);
  },
};
