import { type Example, extractor, type Progress, type Report, type Span, train, uncertain } from 'maxmargin';
import type { Context } from '../worker/messages';

export interface Learned {
  /** A model file. */
  readonly bytes: Uint8Array<ArrayBuffer>;
  readonly report: Report;
  /** For each unlabelled text, the most uncertain first. */
  readonly guesses: readonly { readonly index: number; readonly spans: Span[] }[];
}

/** A CRF gives probabilities with no held-out lines to calibrate on. A few lines want a larger C than its default. */
export async function learnSpans(
  { examples, unlabelled }: { examples: Example<string, readonly Span[]>[]; unlabelled: string[] },
  { signal, report }: Context<Progress>,
): Promise<Learned> {
  const model = await train(extractor(), examples, { learner: 'crf', C: 10, signal, onProgress: report });
  const guesses = uncertain(model, unlabelled).map(({ index, input }) => ({
    index,
    spans: model.predict(input).map(({ start, end, label }) => ({ start, end, label })),
  }));
  return { bytes: model.save(), report: model.report as Report, guesses };
}
