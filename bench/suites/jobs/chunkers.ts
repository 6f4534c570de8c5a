// Trains a chunker on CoNLL-2000 with either tool, as a whole process from data file to model file.
import { readFileSync, statSync } from 'node:fs';
import { load, type Report } from 'maxmargin';
import { CHUNKING_TEMPLATES, chunkingAttributes } from '../../data/chunking-templates';
import { conll2000, dataPath } from '../../data/sets';
import { type Measured, measure } from '../../harness/measure';
import { fromRoot, scratchPath, writeScratch } from '../../harness/paths';
import { showMegabytes, showPercent, showPoints, showSeconds, tell } from '../../harness/report';
import { chunkF1, type Predictions } from '../../harness/score';
import * as crfsuite from '../../peers/crfsuite';

export interface Chunker<Answer = unknown> extends Measured<Answer> {
  /** The tool and its settings. */
  name: string;
  /** How far it ran. */
  work: string;
  path: string;
  modelBytes: number;
  /** On the test set. */
  f1: number;
}

export function chunkingSource(part: 'train' | 'test'): Required<crfsuite.Source> {
  return {
    data: dataPath('conll2000', `${part}.txt.gz`),
    templates: writeScratch('chunking.txt', CHUNKING_TEMPLATES),
  };
}

const escaped = (attribute: string): string => attribute.replace(/[:\\]/g, '\\$&');

/** The same attributes, written out as a data file of CRFsuite. */
export function attributeSource(part: 'train' | 'test'): crfsuite.Source {
  const sentences = conll2000(part).map(({ input, output }) =>
    chunkingAttributes(input)
      .map((attributes, position) => `${[output[position], ...attributes].map(escaped).join('\t')}\n`)
      .join(''),
  );
  return { data: writeScratch(`${part}.crfsuite`, sentences.join('\n')) };
}

/** A file for each setting, so that a later training does not replace an earlier one's model. */
const modelPath = (setting: string): string => scratchPath(`${setting.replace(/[^\w.]+/g, '-')}.bin`);

function scored<Answer>(
  trained: Omit<Chunker<Answer>, 'modelBytes' | 'f1'>,
  predictions: Predictions,
): Chunker<Answer> {
  const f1 = chunkF1(conll2000('test'), predictions);
  tell(`${trained.name} (${trained.work}): F1 ${showPoints(f1)} in ${showSeconds(trained.seconds)}`);
  return { ...trained, f1, modelBytes: statSync(trained.path).size };
}

/** From the column file and templates, unless given the file of `attributeSource`. */
export function ourChunker(
  flags: readonly string[],
  source: crfsuite.Source = chunkingSource('train'),
): Chunker<Report> {
  const { data, templates } = source;
  const name = [templates ? 'maxmargin' : 'maxmargin from attributes', ...flags].join(' ');
  const path = modelPath(name);
  const cli = [process.execPath, fromRoot('dist/cli.js'), 'train', data, '-o', path, '--json'];
  const measured = measure<Report>([...cli, ...(templates ? ['--template', templates] : []), ...flags]);
  const { passes, gap } = measured.answer;
  const work = `${passes} ${passes === 1 ? 'pass' : 'passes'}${gap === null ? '' : `, gap ${showPercent(gap)}`}`;
  const model = load(readFileSync(path));
  const predictions = conll2000('test').map(
    ({ input }) => model.predict(templates ? input : chunkingAttributes(input)) as string[],
  );
  return scored({ ...measured, name, work, path }, predictions);
}

export function crfsuiteChunker(title: string, method: crfsuite.Method): Chunker<crfsuite.Training> {
  const name = `CRFsuite, ${title}`;
  const path = modelPath(`crfsuite ${method.algorithm} ${Object.entries(method.parameters)}`);
  const measured = crfsuite.train(chunkingSource('train'), method, path);
  const { iterations } = measured.answer;
  const work = `${iterations} ${iterations === 1 ? 'iteration' : 'iterations'}`;
  return scored({ ...measured, name, work, path }, crfsuite.tag(path, chunkingSource('test')));
}

export function chunkerTable(chunkers: readonly Chunker[]): string[][] {
  return [
    ['Training', 'Ran for', 'F1', 'File to model', 'Peak memory', 'Model file'],
    ...chunkers.map(({ name, work, f1, seconds, peakBytes, modelBytes }) => [
      name,
      work,
      showPoints(f1),
      showSeconds(seconds),
      showMegabytes(peakBytes),
      showMegabytes(modelBytes),
    ]),
  ];
}
