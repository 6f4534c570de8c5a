// What the formats of lines and cells share in answering a file.

import { InputError } from '../../../bindings/errors';
import { describe } from '../../base/values';
import type { Entry, Predictor, Probabilities, Question } from '../format';

/** One output of the model. Only those of an n-best list have a rank, a score and a note. */
export interface Prediction {
  readonly output: unknown;
  /** The output as a label for each node. */
  readonly labels: readonly string[];
  readonly marginals?: readonly Probabilities[];
  readonly rank?: number;
  readonly score?: number;
  /** Such as `rank 2 score 1.5`. */
  readonly note?: string;
}

/** Which labels a format can write. */
export interface LabelRule {
  readonly format: string;
  fits(label: string): boolean;
}

interface Origin extends Pick<Entry, 'lineOf'> {
  readonly file?: string;
  readonly rule?: LabelRule;
}

/** Six digits are about all that f32 scores hold. */
export const showFigure = (value: number): string => String(Number(value.toPrecision(6)));

/** `LABEL:probability` for each of the model's labels, or nothing if marginals were not asked for. */
export const showMarginals = ({ labels }: Predictor, node?: Probabilities): string[] =>
  node === undefined ? [] : labels.map((label) => `${label}:${showFigure(node[label])}`);

const perNode = <T>(value: unknown): readonly T[] => (Array.isArray(value) ? value : [value]) as T[];

/** Gives an error about a position its line. */
export function atLines<Result>({ file, lineOf }: Origin, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof InputError) || error.code === 'option') throw error;
    throw new InputError(error.reason, { file, line: lineOf(error.place.position) });
  }
}

export function checkLabel({ format, fits }: LabelRule, label: string, position?: number): void {
  if (fits(label)) return;
  throw new InputError(`a ${format} file cannot hold the label ${describe(label)}; use jsonl`, { position });
}

function predictionsOf(model: Predictor, input: unknown, rule?: LabelRule): Prediction[] {
  const best: readonly { output: unknown; score?: number }[] = model.nBest?.(input) ?? [
    { output: model.predict(input) },
  ];
  const marginals = model.marginals && perNode<Probabilities>(model.marginals(input));
  const predictions = best.map(({ output, score }, index): Prediction => {
    const labels = perNode<string>(output);
    if (rule) for (const [position, label] of labels.entries()) checkLabel(rule, label, position);
    if (score === undefined) return { output, labels, marginals };
    const rank = index + 1;
    return { output, labels, marginals, rank, score, note: `rank ${rank} score ${showFigure(score)}` };
  });
  if (rule && marginals) for (const label of model.labels) checkLabel(rule, label);
  return predictions;
}

/** The question about one input. `write` gives the text of each prediction, and errors get their line. */
export function question(
  input: unknown,
  origin: Origin,
  write: (prediction: Prediction, model: Predictor) => string,
): Question {
  function answer(model: Predictor): string {
    const texts = predictionsOf(model, input, origin.rule).map((prediction) => write(prediction, model));
    return texts.join('');
  }
  return { input, answer: (model) => atLines(origin, () => answer(model)) };
}
