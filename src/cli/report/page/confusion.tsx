import type { VNode } from 'preact';
import { showCount, showWhole } from '../../text/figures';
import type { Matrix } from '../confusions';
import type { Review } from '../review';
import { Chart } from './chart';
import type { Content } from './content';
import { Head, Name, RowName, sized, Table } from './parts';

const MAX_LABELS = 27;
const MAX_LISTED = 10;
/** With fewer labels, the matrix is taken in at a glance. */
const LISTED_FROM = 6;
/** The names of columns stand upright up to this many characters in all. */
const MAX_UPRIGHT = 30;

function Grid({ labels, pooled, counts }: Matrix): VNode {
  const names = labels.map((label) => <Name text={label} length={24} />);
  if (pooled > 0) names.push(<i>{showWhole(pooled)} others</i>);
  const isRight = (row: number, column: number): boolean => row === column && row < labels.length;
  // The pooled row and column would make every other cell pale.
  const named = counts.slice(0, labels.length).map((cells) => cells.slice(0, labels.length));
  const most = (wanted: boolean): number =>
    Math.max(
      1,
      ...named.flatMap((cells, row) => cells.filter((_, column) => isRight(row, column) === wanted)),
    );
  const [mostRight, mostWrong] = [most(true), most(false)];
  const isUpright = labels.join('').length <= MAX_UPRIGHT && labels.every((label) => `${label}`.length <= 10);
  return (
    <Table kind={isUpright ? 'matrix' : 'matrix turned'}>
      <thead>
        <tr>
          <td>
            predicted →<br />
            true ↓
          </td>
          {names.map((name) => (
            <th scope="col">{name}</th>
          ))}
        </tr>
      </thead>
      {counts.map((cells, row) => (
        <tr>
          <th scope="row">{names[row]}</th>
          {cells.map((count, column) => {
            if (count === 0) return <td />;
            const [look, largest] = isRight(row, column) ? ['right', mostRight] : ['wrong', mostWrong];
            return (
              <td class={look} style={sized(Math.sqrt(Math.min(1, count / largest)))}>
                {showWhole(count)}
              </td>
            );
          })}
        </tr>
      ))}
    </Table>
  );
}

function Commonest({ review }: Content): VNode | null {
  const mistakes = review.confusions.mistakes();
  if (mistakes.length === 0) return null;
  return (
    <>
      <h3>The commonest confusions</h3>
      <Table kind="confusions">
        <Head names={['true', 'predicted', 'count']} />
        {mistakes.slice(0, MAX_LISTED).map(({ pair, count }) => (
          <tr>
            {pair.map((label) => (
              <RowName text={label} />
            ))}
            <td class="bar" style={sized(count / mistakes[0].count)}>
              {showWhole(count)}
            </td>
          </tr>
        ))}
      </Table>
    </>
  );
}

function Scatter({ points }: Pick<Review, 'points'>): VNode {
  const truths = points.map(({ x }) => x);
  const diagonal = [Math.min(...truths), Math.max(...truths)].map((x) => ({ x, y: x }));
  return (
    <div class="charts">
      <Chart
        title="Predicted value"
        xName="true value"
        series={[
          { look: 'dots', points },
          { look: 'guide', name: 'no error', points: diagonal },
        ]}
      />
    </div>
  );
}

export function Confusion(content: Content): VNode {
  const { view, schema, confusions, points, pointCount } = content.review;
  const matrix = confusions.matrix(MAX_LABELS);
  return (
    <>
      <p>
        {view.confusion(schema)}
        {points.length < pointCount &&
          ` The plot has an even sample of ${points.length} of the ${showCount(pointCount, 'node')}.`}
        {matrix.pooled > 0 &&
          ` It shows the ${MAX_LABELS} labels that are in the most mistakes. The others share a row and a column, and their corner counts only mistakes.`}
      </p>
      {points.length > 0 && <Scatter points={points} />}
      {matrix.labels.length > 0 && <Grid {...matrix} />}
      {matrix.labels.length >= LISTED_FROM && <Commonest {...content} />}
    </>
  );
}
