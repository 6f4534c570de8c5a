import type { VNode } from 'preact';
import type { LabelScores } from '../../../structures/types';
import { percent, showCount, showWhole } from '../../text/figures';
import type { Content } from './content';
import { Collapsed, Head, RowName, sized, Table } from './parts';

const OPEN_ROWS = 30;
const MAX_ROWS = 1000;

function Rows({ rows }: { rows: readonly LabelScores[] }): VNode {
  return (
    <Table kind="scores">
      <Head names={['label', 'F1', 'precision', 'recall', 'support', 'predicted', 'correct']} />
      {rows.map(({ label, f1, precision, recall, support, predicted, correct }) => (
        <tr>
          <RowName text={label} />
          <td class="bar" style={sized(f1)}>
            {percent(f1)}
          </td>
          <td>{percent(precision)}</td>
          <td>{percent(recall)}</td>
          <td>{showWhole(support)}</td>
          <td>{showWhole(predicted)}</td>
          <td>{showWhole(correct)}</td>
        </tr>
      ))}
    </Table>
  );
}

export function Scores({ review }: Content): VNode {
  const measures = review.measures();
  const rows = (measures.perLabel ?? []).toSorted((a, b) => b.support - a.support);
  const note = review.view.scores(measures);
  if (rows.length === 0) return <p>{note}</p>;
  const more = rows.slice(OPEN_ROWS, MAX_ROWS);
  return (
    <>
      <p>{note} Scores are in percent. Labels are in order of support, which is their count in the data.</p>
      <Rows rows={rows.slice(0, OPEN_ROWS)} />
      {more.length > 0 && (
        <Collapsed summary={showCount(more.length, 'rarer label')}>
          <Rows rows={more} />
        </Collapsed>
      )}
      {rows.length > MAX_ROWS && <p>For all {showCount(rows.length, 'label')}, use eval --json.</p>}
    </>
  );
}
