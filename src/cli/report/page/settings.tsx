import type { VNode } from 'preact';
import { definitions } from '../../../structures/kinds';
import { isError } from '../../../structures/structure';
import type { CrossValidation } from '../../../train/cross-validation/cross-validate';
import { showCount, showFigure } from '../../text/figures';
import { showSetting } from '../../text/settings-table';
import type { Content } from './content';
import { Head, RowName, sized, Table } from './parts';

const MAX_SETTINGS = 100;
const MAX_DOTS = 20;

export function Settings({ search, review: { kind } }: Content): VNode {
  const { metric, results, best } = search as CrossValidation;
  const sign = isError(definitions[kind], metric) ? -1 : 1;
  const leaders = new Set(results.toSorted((a, b) => sign * (b.mean - a.mean)).slice(0, MAX_SETTINGS));
  const shown = results.filter((result) => leaders.has(result));
  const all = shown.flatMap(({ mean, scores }) => [mean, ...scores.slice(0, MAX_DOTS)]);
  const [low, high] = [Math.min(...all), Math.max(...all)];
  const at = (score: number): string => sized(high > low ? (score - low) / (high - low) : 0.5);
  const show = (score: number): string => showFigure(kind, metric, score);
  const folds = best.scores.length > MAX_DOTS ? `the first ${MAX_DOTS} folds` : 'the folds';
  return (
    <>
      <p>
        The mean of {metric} over {best.scores.length} folds, where {sign > 0 ? 'higher' : 'lower'} is better.
        Dots mark {folds} and a stroke their mean, from {show(low)} on the left to {show(high)} on the right.
        {shown.length < results.length &&
          ` These are the best ${shown.length} of ${showCount(results.length, 'setting')}.`}
      </p>
      <Table kind="settings">
        <Head names={['setting', `${metric}`, 'deviation', 'folds']} />
        {shown.map((result) => (
          <tr class={result === best && results.length > 1 ? 'best' : undefined}>
            <RowName text={showSetting(result.setting) || 'as given'} length={200} />
            <td>{show(result.mean)}</td>
            <td>{show(result.deviation)}</td>
            <td>
              <div class="strip">
                {result.scores.slice(0, MAX_DOTS).map((score) => (
                  <span style={at(score)} title={show(score)} />
                ))}
                <b style={at(result.mean)} />
              </div>
            </td>
          </tr>
        ))}
      </Table>
    </>
  );
}
