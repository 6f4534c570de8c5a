// What the formats of lines and cells share in answering a file.
import { InputError } from '../../bindings/errors';
import { describe } from '../structures/values';
import type { Entry, Predictor, Probabilities } from './types';

/** One output, as a label for each node. Only those of an n-best list have a score and a note. */
export interface Rank {
  readonly labels: readonly string[];
  readonly score?: number;
  /** Such as `rank 2 score 1.5`. */
  readonly note?: string;
}

export interface Answer {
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

/** All that was asked of the model about one input, with errors that name the line. */
export function ask(model: Predictor, input: unknown, { file, lineOf }: Origin, medium?: Medium): Answer {
  try {
    const ranks: Rank[] = model.nBest?.(input).map(({ output, score }, index) => ({
      labels: perNode(output),
      score,
      note: `rank ${index + 1} score ${showFigure(score)}`,
    })) ?? [{ labels: perNode(model.predict(input)) }];
    const marginals = model.marginals && perNode<Probabilities>(model.marginals(input));
    const check = (label: string, position?: number): void => {
      if (medium === undefined || medium.fitsLabel(label)) return;
      const reason = `a ${medium.name} file cannot hold the label ${describe(label)}; use jsonl`;
      throw new InputError(reason, { position });
    };
    for (const { labels } of ranks) labels.forEach(check);
    if (marginals) for (const label of model.labels) check(label);
    return { ranks, marginals };
  } catch (error) {
    if (!(error instanceof InputError) || error.code === 'option') throw error;
    throw new InputError(error.reason, { file, line: lineOf(error.place.position) });
  }
}
