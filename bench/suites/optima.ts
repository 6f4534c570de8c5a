import { gzipSync } from 'node:zlib';
import { chain, multiclass, type Report, tagger, train } from 'maxmargin';
import { CHUNKING_TEMPLATES } from '../data/chunking-templates';
import { conll2000, ocr, type Sequence } from '../data/sets';
import { scratchPath, writeScratch } from '../harness/paths';
import { printParagraph, printTable, tell } from '../harness/report';
import type { Suite } from '../harness/suite';
import { activeFeatures } from '../peers/binary-features';
import * as crfsuite from '../peers/crfsuite';
import { crammerSingerOptimum } from '../peers/liblinear';

type Comparison = [title: string, ours: Report | null, theirs: number];

const TIGHT = { tolerance: 1e-5, maxPasses: 100_000, scale: false } as const;
/** The relative distance within which two objectives count as equal. */
const AGREEMENT = 1e-4;
const CRF = { learner: 'crf', C: 0.5, ...TIGHT } as const;
const SVM = { learner: 'm3n', C: 0.1, ...TIGHT } as const;
const CHUNKING_SENTENCES = 300;

/** CRFsuite's optimum over the same weights as ours, in our units. */
function crfsuiteOptimum(source: crfsuite.Source): number {
  const parameters = {
    c2: 1 / (2 * CRF.C),
    'feature.possible_states': true,
    'feature.possible_transitions': true,
    epsilon: 1e-7,
    delta: 1e-8,
  };
  const { answer } = crfsuite.train(
    source,
    { algorithm: 'lbfgs', parameters },
    scratchPath('optimum.crfsuite'),
  );
  return CRF.C * answer.loss;
}

async function denseCrf(words: Sequence<number[]>[]): Promise<Comparison> {
  const { report } = await train(chain(), words, CRF);
  const examples = words.map(({ input, output }) => ({
    input: input.map((pixels) => new Map(activeFeatures(pixels).map((index) => [String(index), 1]))),
    output,
  }));
  const theirs = crfsuiteOptimum(crfsuite.writeAttributes('optimum', examples));
  return [`CRF, OCR fold 0, C = ${CRF.C}; CRFsuite`, report, theirs];
}

/** Each tool expands the templates itself, so this also shows that the timed runs have the same features. */
async function templateCrf(): Promise<Comparison> {
  const sentences = conll2000('train').slice(0, CHUNKING_SENTENCES);
  const { report } = await train(tagger({ templates: CHUNKING_TEMPLATES }), sentences, CRF);
  const lines = sentences.flatMap(({ input, output }) => [
    ...input.map((columns, position) => [...columns, output[position]].join(' ')),
    '',
  ]);
  const theirs = crfsuiteOptimum({
    data: writeScratch('optimum.txt.gz', gzipSync(lines.join('\n'))),
    templates: writeScratch('chunking.txt', CHUNKING_TEMPLATES),
  });
  return [
    `CRF, the first ${CHUNKING_SENTENCES} CoNLL-2000 sentences, C = ${CRF.C}; CRFsuite`,
    report,
    theirs,
  ];
}

async function svm(words: Sequence<number[]>[]): Promise<Comparison> {
  const letters = words.flatMap(({ input, output }) =>
    input.map((pixels, position) => ({ input: pixels, output: output[position] })),
  );
  const { report } = await train(multiclass(), letters, SVM);
  return [
    `SVM, the letters of OCR fold 0, C = ${SVM.C}; LIBLINEAR -s 4`,
    report,
    crammerSingerOptimum(letters, SVM.C),
  ];
}

/** From the peer's objective to the further of our two bounds; NaN if we lack one. */
function distance([, ours, theirs]: Comparison): number {
  const bounds = [ours?.dual ?? Number.NaN, ours?.primal ?? Number.NaN];
  return Math.max(...bounds.map((bound) => Math.abs(bound - theirs) / theirs));
}

export const optima: Suite = {
  title: 'Optima beside CRFsuite and LIBLINEAR',
  data: ['ocr', 'conll2000'],
  async run(): Promise<void> {
    tell('Solving to tight tolerances');
    const words = ocr()
      .filter(({ fold }) => fold === 0)
      .map(({ input, output }) => ({ input, output }));
    const comparisons = [await denseCrf(words), await templateCrf(), await svm(words)];
    printParagraph(
      'The optimum of ½‖w‖² + C · Σ loss, as each tool finds it. CRFsuite has all possible states and transitions.',
    );
    printTable([
      ['Problem; peer', 'Our dual', 'Our primal', "The peer's objective", 'Relative distance'],
      ...comparisons.map((comparison) => {
        const [title, ours, theirs] = comparison;
        const objectives = [ours?.dual, ours?.primal, theirs].map((value) => value?.toFixed(4) ?? 'none');
        return [title, ...objectives, distance(comparison).toExponential(1)];
      }),
    ]);
    if (!comparisons.every((comparison) => distance(comparison) <= AGREEMENT)) {
      throw new Error(`The optima differ by more than ${AGREEMENT}.`);
    }
  },
};
