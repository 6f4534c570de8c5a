import { readFileSync } from 'node:fs';
import { importCrfsuite } from 'maxmargin/formats';
import { CHUNKING_TEMPLATES } from '../data/chunking-templates';
import { dataPath } from '../data/sets';
import { timed } from '../harness/measure';
import { scratchPath, writeScratch } from '../harness/paths';
import { python } from '../harness/python';
import { printParagraph, printTable, showCount, showMegabytes, showSeconds, tell } from '../harness/report';
import { run } from '../harness/run';
import type { Suite } from '../harness/suite';
import * as crfsuite from '../peers/crfsuite';

const ITERATIONS = 30;
const AGREEMENT = 1e-4;

interface Answer {
  input: string[][];
  tags: string[];
  marginals: Record<string, number>[];
}

export const importing: Suite = {
  title: 'An imported model beside python-crfsuite',
  data: ['conll2000'],
  async run(): Promise<void> {
    const path = scratchPath('imported.crfsuite');
    const templates = writeScratch('chunking.txt', CHUNKING_TEMPLATES);
    tell('Training python-crfsuite');
    const method: crfsuite.Method = { algorithm: 'lbfgs', parameters: { max_iterations: ITERATIONS } };
    crfsuite.train({ data: dataPath('conll2000', 'train.txt.gz'), templates }, method, path);
    const lines = run(
      python('peers/crfsuite_answers.py', path, dataPath('conll2000', 'test.txt.gz'), templates),
    );
    const bytes = readFileSync(path);
    const [model, seconds] = await timed(async () => importCrfsuite(bytes));

    let [tokens, differing, distance] = [0, 0, 0];
    for (const line of lines.trim().split('\n')) {
      const { input, tags, marginals }: Answer = JSON.parse(line);
      tokens += tags.length;
      differing += model.predict(input).filter((tag, position) => tag !== tags[position]).length;
      model.marginals(input).forEach((ours, position) => {
        for (const [label, theirs] of Object.entries(marginals[position]))
          distance = Math.max(distance, Math.abs(ours[label] - theirs));
      });
    }
    printParagraph(
      `CoNLL-2000's test set, tagged by a model from ${ITERATIONS} iterations of ${crfsuite.version()}.`,
    );
    printTable([
      ['Tokens', 'Tags that differ', 'Largest difference of a marginal', 'Import', 'Their file', 'Our file'],
      [
        ...[tokens, differing].map(showCount),
        distance.toExponential(1),
        showSeconds(seconds),
        ...[bytes.length, model.save().length].map(showMegabytes),
      ],
    ]);
    if (differing > 0 || !(distance <= AGREEMENT)) throw new Error('The imported model answers differently.');
  },
};
