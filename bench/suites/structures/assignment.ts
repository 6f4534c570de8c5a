import { bestMatching, type ScoreTable } from 'maxmargin/inference';
import { uniformFrom } from '../../../examples/seeded';
import { cpuTimed, repeated } from '../../harness/measure';
import { writeScratch } from '../../harness/paths';
import { pythonWith } from '../../harness/python';
import { printParagraph, printTable, showCount, showRatio } from '../../harness/report';
import { run } from '../../harness/run';
import type { Suite } from '../../harness/suite';

type Cost = (row: number, column: number) => number;

/** Each gives the costs of a table with so many rows and columns. */
const TABLES: Record<string, (size: number, random: () => number) => Cost> = {
  uniform: (_, random) => random,
  'whole numbers below 10': (_, random) => () => Math.floor(10 * random()),
  'all equal': () => () => 0.1,
  '0 or 1': (_, random) => () => Math.floor(2 * random()),
  '1, and 0 once in 500': (_, random) => () => Number(random() > 0.002),
  'whole numbers below 1,000': (_, random) => () => Math.floor(1000 * random()),
  'distances in the plane'(size, random) {
    const points = Array.from({ length: 2 * size }, () => [random(), random()]);
    return (row, column) =>
      Math.hypot(points[row][0] - points[size + column][0], points[row][1] - points[size + column][1]);
  },
  'row × column': () => (row, column) => row * column,
};
/** The first few calls on a small table take less time than compiling the code for them. */
const SMALL_REPEATS = 9;
const TIED = 'whole numbers below 10';

function shapesOf(name: string): [rows: number, columns: number][] {
  const squares = (...sizes: number[]): [number, number][] => sizes.map((size) => [size, size]);
  // That table takes SciPy cubic time.
  if (name === 'row × column') return squares(1000);
  return name === TIED ? [...squares(1000, 3000, 4000), [1000, 4000], [4000, 1000]] : squares(1000, 3000);
}

const showMilliseconds = (seconds: number): string =>
  `${(1000 * seconds).toFixed(seconds < 0.01 ? 1 : 0)} ms`;

export const assignment: Suite = {
  title: 'Dense assignment beside SciPy',
  data: [],
  async run({ repeats }): Promise<void> {
    const rows = [['Costs', 'Shape', 'maxmargin', 'SciPy', 'Ratio', 'From nested arrays']];
    for (const [name, costsOf] of Object.entries(TABLES)) {
      for (const [size, columns] of shapesOf(name)) {
        const times = size * columns > 1e6 ? repeats : SMALL_REPEATS;
        const cost = costsOf(size, uniformFrom(1));
        const data = new Float64Array(size * columns).map((_, cell) =>
          cost(Math.floor(cell / columns), cell % columns),
        );
        const solve = (table: ScoreTable): Promise<{ score: number; seconds: number }> =>
          repeated(times, async () => {
            const [{ score }, seconds] = await cpuTimed(() => bestMatching(table, { minimize: true }));
            return { score, seconds };
          });
        const ours = await solve({ data, columns });
        const nested = await solve(
          Array.from({ length: size }, (_, row) => [...data.subarray(row * columns, (row + 1) * columns)]),
        );
        const path = writeScratch('costs.bin', new Uint8Array(data.buffer));
        const command = pythonWith('scikit-learn')('peers/scipy_assignment.py', path, `${size}`, `${times}`);
        const theirs: { seconds: number; cost: number } = JSON.parse(run(command));
        if (Math.abs(ours.score - theirs.cost) > 1e-9 * theirs.cost)
          throw new Error(`On ${name} our cost is ${ours.score}, and SciPy's ${theirs.cost}.`);
        const shown = [ours, theirs].map(({ seconds }) => showMilliseconds(seconds));
        const shape = `${showCount(size)} × ${showCount(columns)}`;
        rows.push([
          name,
          shape,
          ...shown,
          showRatio(theirs.seconds / ours.seconds),
          showMilliseconds(nested.seconds),
        ]);
      }
    }
    printParagraph(
      'Processor time of a call on a typed array of costs, the median of several in one process. Both find the same least cost.',
    );
    printTable(rows);
  },
};
