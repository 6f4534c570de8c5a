import { InputError, LimitError } from '../../../bindings/errors';
import { GraphRefusal } from '../../../bindings/exports';
import { count } from '../../base/values';

const rounded = (figure: number): number => Number(figure.toPrecision(6));

/** The search for a junction tree ends as soon as it is too large, so the width is the one reached by then. */
export const tooWide = (width: number, labelCount: number): string =>
  `its junction tree has too many entries by width ${width}, where one table has ${labelCount}^${width + 1}`;

/**
 * The error for each `GraphRefusal`. `example` is undefined outside training. A graph
 * that does not suit the method asked for is bad input, so that callers add its place among the user's examples.
 */
export function refusalError(
  reason: number,
  { edge, example, figure }: { edge: number; example?: number; figure: number },
  labelCount: number,
): Error {
  const place = example === undefined ? {} : { example };
  const errors: Record<number, () => Error> = {
    [GraphRefusal['negative-feature']]: () =>
      new InputError(
        `edge ${edge} has a feature of ${rounded(figure)}, and an associative network needs values of 0 or more`,
      ),
    [GraphRefusal['has-cycle']]: () =>
      new InputError(
        `inference: 'forest' needs width 1, and the graph has a cycle: it reaches width ${figure}; use inference: 'auto'`,
        place,
      ),
    [GraphRefusal['too-wide']]: () =>
      new InputError(
        `the graph is too wide for exact inference: ${tooWide(figure, labelCount)}; use inference: 'auto' or 'lp'`,
        place,
      ),
    [GraphRefusal['too-wide-to-rank']]: () =>
      new LimitError(`the graph is too wide for nBest, which is exact: ${tooWide(figure, labelCount)}`),
    [GraphRefusal['too-many-to-rank']]: () =>
      new LimitError(`nBest returns at most ${count(figure, 'output')} for a graph of this size`),
    [GraphRefusal.unproved]: () =>
      new LimitError(
        `branch and bound has spent its budget, and the best output may score up to ${rounded(figure)} ` +
          "more than the one found; inference: 'auto' settles for that",
      ),
  };
  return errors[reason]();
}
