// The linear chain learners that the lecture compares on small training sets.
import type { Learner, Options } from './ocr-fits';

export const l1Crf = (l1: number): Options => ({ learner: 'crf', C: 1, l1, l2: 0 });
export const l2Crf = (l2: number): Options => ({ learner: 'crf', C: 1, l2 });
export const m3n = (l2: number): Options => ({ C: 1, l2 });
export const l1M3n = (l1: number): Options => ({ C: 1, l1, l2: 0 });
export const laplace = (lambda: number): Options => ({
  learner: 'maxendnet',
  C: 1,
  prior: { kind: 'laplace', lambda },
});

/** C is 1 throughout, and each learner's constant is the strength of its penalty. */
export const SIX_LEARNERS: readonly Learner[] = [
  { name: 'CRF', grid: [0], options: l2Crf },
  { name: 'L1-CRF', grid: [0.01, 0.03, 0.1, 0.3, 1, 3], options: l1Crf },
  { name: 'L2-CRF', grid: [0.1, 0.3, 1, 3, 10, 30], options: l2Crf },
  { name: 'M3N', grid: [1, 3, 10, 30, 100, 300], options: m3n },
  { name: 'L1-M3N', grid: [0.1, 0.3, 1, 3, 10], options: l1M3n },
  { name: 'Laplace MaxEnDNet', grid: [3, 10, 30, 100, 300, 1000], options: laplace },
];
