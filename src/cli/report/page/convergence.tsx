import type { VNode } from 'preact';
import type { Report } from '../../../base/training';
import type { Options } from '../../../structures/contract';
import { definitions } from '../../../structures/kinds';
import { headlineOf, isError } from '../../../structures/structure';
import { showCount, showGap, showWhole } from '../../text/figures';
import { Chart, type Series } from './chart';
import type { Content } from './content';
import { Head, Table } from './parts';

const MAX_LISTED_FOLDS = 20;
/** An objective that falls by more than this factor gets a logarithmic axis. */
const WIDE_RANGE = 30;

const ENDINGS: Readonly<Record<Report['stop'], string>> = {
  converged: 'converged',
  'max-passes': 'reached --max-passes',
  stopped: 'was stopped',
};

const CERTIFICATES: Readonly<Record<Report['certificate'], string>> = {
  exact:
    'The optimum lies between the dual and the primal objective, and the gap is their relative difference.',
  relaxed:
    'Inference is an LP relaxation. Its optimum lies between the dual and the primal objective, and the gap is their relative difference.',
  inner:
    'The problem is not convex, so the gap is that of each inner problem in turn, and may rise when the next begins.',
  none: 'This way of training gives no lower bound, so there is no gap.',
};

const showObjective = (value: number | null): string =>
  value === null ? '–' : `${Number(value.toPrecision(6))}`;

function Endings({ reports }: { reports: readonly Report[] }): VNode {
  const hasFolds = reports.length > 1;
  return (
    <Table kind="endings">
      <Head names={[hasFolds ? 'fold' : 'training', 'passes', 'gap', 'primal', 'dual']} />
      {reports.slice(0, MAX_LISTED_FOLDS).map(({ stop, passes, gap, primal, dual }, fold) => (
        <tr>
          <th scope="row">{`${hasFolds ? `${fold + 1} ` : ''}${ENDINGS[stop]}`}</th>
          <td>{showWhole(passes)}</td>
          <td>{gap === null ? '–' : showGap(gap)}</td>
          <td>{showObjective(primal)}</td>
          <td>{showObjective(dual)}</td>
        </tr>
      ))}
    </Table>
  );
}

type Plotted = 'gap' | 'primal' | 'dual' | 'validation';

function Curves({ histories = [], review: { kind }, inspection }: Content): VNode {
  const curves = (look: Series['look'], name: string, key: Plotted, factor = 1): Series[] =>
    histories.map((history) => ({
      look,
      name,
      points: history.map((progress) => ({ x: progress.pass, y: (progress[key] ?? Number.NaN) * factor })),
    }));
  const passes = histories.flatMap((history) => [history[0]?.pass ?? [], history.at(-1)?.pass ?? []].flat());
  const tolerance = 100 * Number((inspection.options as Options).tolerance);
  const guide = [Math.min(...passes), Math.max(...passes)].map((x) => ({ x, y: tolerance }));
  const primals = histories.flat().flatMap(({ primal }) => primal || []);
  const fall =
    primals.reduce((a, b) => Math.max(a, b), 0) / primals.reduce((a, b) => Math.min(a, b), Infinity);
  const headline = headlineOf(definitions[kind]);
  const [factor, unit] = isError(definitions[kind], headline) ? [1, ''] : [100, '%'];
  const byPass = { xName: 'pass', isWhole: true };
  return (
    <div class="charts">
      <Chart
        {...byPass}
        title="Gap"
        series={[...curves('first', '', 'gap', 100), { look: 'guide', name: 'tolerance', points: guide }]}
        unit="%"
        isLog
      />
      <Chart
        {...byPass}
        title="Objective"
        series={[...curves('first', 'primal', 'primal'), ...curves('second', 'dual', 'dual')]}
        isLog={fall > WIDE_RANGE}
      />
      <Chart
        {...byPass}
        title={`Validation ${headline === 'f1' ? 'F1' : headline}`}
        series={curves('first', '', 'validation', factor)}
        unit={unit}
      />
    </div>
  );
}

function explain({ histories, search, inspection }: Content, report: Report): string[] {
  const sentences = [CERTIFICATES[report.certificate]];
  if (histories === undefined)
    return ['A model file records only how training ended; train --report draws the curve.', ...sentences];
  const all = histories.flat();
  if (report.primal === null && all.every(({ validation }) => validation === undefined))
    return [
      'The perceptron minimises no objective, so there is no curve; with --validation FILE each pass is scored.',
    ];
  if (all.length === 0) sentences.push('The checkpoint left no pass to do, so there is no curve.');
  else if (all[0].pass > 1) sentences.push(`This run went on from a checkpoint, at pass ${all[0].pass}.`);
  if (search) {
    const which = histories.length < search.best.scores.length ? `the first ${histories.length}` : 'the';
    sentences.push(`There is a line for each of ${which} folds.`);
  } else if (inspection.options.keepBest) {
    const last = showCount(all.at(-1)?.pass ?? report.passes, 'pass', 'passes');
    sentences.push(`Of ${last}, --keep-best kept the model of pass ${report.passes}.`);
  }
  return sentences;
}

export function Convergence(content: Content): VNode {
  const { report } = content.inspection;
  if (report === null) return <p>This model was imported, so there is no record of its training.</p>;
  const reports = content.search?.best.reports ?? [report];
  return (
    <>
      <p>{explain(content, report).join(' ')}</p>
      {content.histories && <Curves {...content} />}
      <Endings reports={reports} />
      {reports.length > MAX_LISTED_FOLDS && <p>The table has the first {MAX_LISTED_FOLDS} folds.</p>}
    </>
  );
}
