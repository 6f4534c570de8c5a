// What the formats of lines and cells share in answering a file.
import { InputError } from '../../../bindings/errors';
import { describe } from '../../base/values';
import type { Entry, Predictor, Probabilities } from '../format';

/** One output, as a label for each node. Only those of an n-best list have a score and a note. */
export interface Rank {
  readonly labels: readonly string[];
  readonly score?: number;
  /** Such as `rank 2 score 1.5`. */
  readonly note?: string;
}

interface Answer {
  readonly ranks: readonly Rank[];
  readonly marginals?: readonly Probabilities[];
}

interface Origin extends Pick<Entry, 'lineOf'> {
  readonly file?: string;
}

interface Medium {
  readonly name: string;
  fitsLabel(label: string): boolean;
}

/** Six digits are about all that f32 scores hold. */
export const showFigure = (value: number): string => String(Number(value.toPrecision(6)));

/** `LABEL:probability` for each of the model's labels, or nothing if marginals were not asked for. */
export const showMarginals = ({ labels }: Predictor, node: Probabilities | undefined): string[] =>
  node === undefined ? [] : labels.map((label) => `${label}:${showFigure(node[label])}`);

const perNode = <T>(value: unknown): readonly T[] => (Array.isArray(value) ? value : [value]) as T[];

export const rankNote = (index: number, score: number): string =>
  `rank ${index + 1} score ${showFigure(score)}`;

/** Gives an error about a position its line. */
export function atLines<Result>({ file, lineOf }: Origin, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof InputError) || error.code === 'option') throw error;
    throw new InputError(error.reason, { file, line: lineOf(error.place.position) });
  }
}

export function checkFit(medium: Medium, label: string, position?: number): void {
  if (medium.fitsLabel(label)) return;
  const reason = `a ${medium.name} file cannot hold the label ${describe(label)}; use jsonl`;
  throw new InputError(reason, { position });
}

/** All that was asked of the model about one input, with errors that name the line. */
export function ask(model: Predictor, input: unknown, origin: Origin, medium?: Medium): Answer {
  return atLines(origin, () => {
    const ranks: Rank[] = model.nBest?.(input).map(({ output, score }, index) => ({
      labels: perNode(output),
      score,
      note: rankNote(index, score),
    })) ?? [{ labels: perNode(model.predict(input)) }];
    const marginals = model.marginals && perNode<Probabilities>(model.marginals(input));
    if (medium === undefined) return { ranks, marginals };
    for (const { labels } of ranks)
      for (const [position, label] of labels.entries()) checkFit(medium, label, position);
    if (marginals) for (const label of model.labels) checkFit(medium, label);
    return { ranks, marginals };
  });
}
