import loadHighs from 'highs';
import { type MapRelaxation, solveMap } from 'maxmargin/inference';
import { randomNumbers, range } from '../../experiments/sampling';
import { cpuSeconds, repeated } from '../../harness/measure';
import { printParagraph, printTable, showCount, showRatio, showSeconds, tell } from '../../harness/report';
import type { Suite } from '../../harness/suite';
import { linearProgram, type ScoredGraph } from '../../peers/linear-program';

const SIDE = 50;
const LABELS = 8;
const TOLERANCE = 1e-4;
/** The side of a patch of one true label, and how far that label's score stands above noise of deviation 1. */
const PATCH = 8;
const SIGNAL = 1.5;
const HIGHS_SECONDS = 90;
const HIGHS_TIME_LIMIT_STATUS = 13;
/** Its default, and its first-order method, which is the fastest here if allowed our tolerance. */
const HIGHS_METHODS = {
  simplex: { solver: 'simplex' },
  PDLP: { solver: 'pdlp', kkt_tolerance: TOLERANCE },
};

/** Rows of standard normal numbers. */
function noise(rows: number, columns: number, seed: string): number[][] {
  const uniform = randomNumbers(2 * rows * columns, seed);
  const normal = (i: number): number =>
    Math.sqrt(-2 * Math.log(1 - uniform[2 * i])) * Math.cos(2 * Math.PI * uniform[2 * i + 1]);
  return range(rows).map((row) => range(columns).map((column) => normal(row * columns + column)));
}

const EDGES = range(SIDE * SIDE).flatMap((cell) => [
  ...((cell + 1) % SIDE > 0 ? [[cell, cell + 1]] : []),
  ...(cell + SIDE < SIDE * SIDE ? [[cell, cell + SIDE]] : []),
]);

function randomTables(): ScoredGraph {
  const tables = noise(EDGES.length, LABELS * LABELS, 'tables');
  return {
    variables: noise(SIDE * SIDE, LABELS, 'nodes'),
    factors: EDGES.map((variables, edge) => ({ variables, scores: tables[edge] })),
  };
}

function noisyPotts(): ScoredGraph {
  const variables = noise(SIDE * SIDE, LABELS, 'image');
  for (const [cell, scores] of variables.entries())
    scores[(Math.floor((cell % SIDE) / PATCH) + 3 * Math.floor(cell / SIDE / PATCH)) % LABELS] += SIGNAL;
  const scores = range(LABELS * LABELS).map((pair) => Number(pair % (LABELS + 1) === 0));
  return { variables, factors: EDGES.map((ends) => ({ variables: ends, scores })) };
}

function relax(graph: ScoredGraph): MapRelaxation & { seconds: number } {
  const start = cpuSeconds();
  const { relaxation } = solveMap(graph, { method: 'relaxation', tolerance: TOLERANCE });
  if (!relaxation.feasible || !relaxation.converged) throw new Error('The relaxation was not certified.');
  return { ...relaxation, seconds: cpuSeconds() - start };
}

async function compare(name: string, graph: ScoredGraph, repeats: number): Promise<string[][]> {
  const { score, bound, iterations, seconds } = await repeated(repeats, () => relax(graph));
  const ours = `maxmargin, ${showCount(iterations)} iterations`;
  const rows = [[name, ours, `${score.toFixed(2)} to ${bound.toFixed(2)}`, showSeconds(seconds), '']];
  const highs = await loadHighs();
  for (const [method, options] of Object.entries(HIGHS_METHODS)) {
    tell(`${name}: HiGHS, ${method}`);
    highs.withModel({ format: 'lp', data: linearProgram(graph) }, (model) => {
      model.options.set({ output_flag: false, time_limit: HIGHS_SECONDS, ...options });
      const start = cpuSeconds();
      model.run();
      const theirs = cpuSeconds() - start;
      const isStopped = model.getModelStatus() === HIGHS_TIME_LIMIT_STATUS;
      const value = isStopped ? 'stopped' : model.getObjectiveValue().toFixed(2);
      const over = isStopped ? 'over ' : '';
      rows.push([
        '',
        `HiGHS, ${method}`,
        value,
        over + showSeconds(theirs),
        over + showRatio(theirs / seconds),
      ]);
    });
  }
  return rows;
}

export const relaxation: Suite = {
  title: 'The LP relaxation beside HiGHS',
  data: [],
  async run({ repeats }): Promise<void> {
    printParagraph(
      `A ${SIDE} × ${SIDE} grid with ${LABELS} labels, in CPU time. Ours is the whole call of solveMap, until its bound ` +
        `is within ${TOLERANCE} of its own feasible point. HiGHS, also in WebAssembly, is timed without reading the ` +
        `problem, and stopped after ${HIGHS_SECONDS} s.`,
    );
    printTable([
      ['scores', 'solver', 'optimum', 'time', 'ratio'],
      ...(await compare('noisy Potts', noisyPotts(), repeats)),
      ...(await compare('random tables', randomTables(), repeats)),
    ]);
  },
};
