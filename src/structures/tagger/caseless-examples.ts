// The caseless weights learn from a second copy of each example. They have attributes of their own, so to a solver
// the copies are examples like any other.

import type { Pacer } from '../../base/pacer';
import { CaseSurvey } from '../../text/fit-letter-case';
import type { Caseless } from '../../text/letter-case';
import type { Options } from '../contract';
import type { Example } from '../types';

/**
 * Text without case is harder to fit. To take no longer than the examples did, the copies weigh less, and less still
 * if there are many words.
 */
const copyWeight = (wordCount: number): number =>
  Math.min(0.6, Math.max(1 / 3, Math.sqrt(30_000 / wordCount)));

/** An example that really lacks contrast of case says more about such inputs than one that was stripped of it. */
const WEIGHT_IF_CASELESS = 2;

/** Of the other examples without a chunk, one in so many is copied. That saves time, and caseless weights lack recall. */
const CHUNKLESS_PERIOD = 3;

const MAX_WEIGHT = 1e9;

/** The input of a copy. */
export class CaselessCopy {
  constructor(readonly input: unknown) {}
}

/** The words of an input that is not checked yet. */
export type WordsOf = (input: unknown) => readonly string[];

export async function fitLetterCase(
  examples: readonly Example[],
  wordsOf: WordsOf,
  { kernel, minCount }: Options,
  pacer: Pacer,
): Promise<ReturnType<CaseSurvey['result']>> {
  const survey = new CaseSurvey();
  await pacer.forEach(examples, (example) => {
    if (example?.weight !== 0) survey.add(wordsOf(example?.input));
  });
  const letterCase = survey.result(minCount as number);
  // A kernel would mix the two sets of attributes, and take four times as long.
  return kernel !== undefined && letterCase !== 'ignored' ? undefined : letterCase;
}

/** The examples come first, so an error names the right one, and each has been checked before it is copied. */
export function* withCaselessCopies(
  examples: readonly Example[],
  wordsOf: WordsOf,
  caseless: Caseless | undefined,
): Generator<Example> {
  if (caseless === undefined) return yield* examples;
  let wordCount = 0;
  for (const example of examples) {
    yield example;
    if (example.weight !== 0) wordCount += wordsOf(example.input).length;
  }
  let chunkless = 0;
  for (const { input, output, weight } of examples) {
    const isCaseless = caseless.lacksContrast(wordsOf(input));
    const hasNoChunk = Array.isArray(output) && output.every((label) => label === 'O');
    if (weight === 0 || (hasNoChunk && !isCaseless && chunkless++ % CHUNKLESS_PERIOD > 0)) continue;
    const factor = copyWeight(wordCount) * (isCaseless ? WEIGHT_IF_CASELESS : 1);
    yield { input: new CaselessCopy(input), output, weight: Math.min(MAX_WEIGHT, factor * (weight ?? 1)) };
  }
}
