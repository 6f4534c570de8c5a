// The duality gap against time, for every solver, on one OCR fold.

import { chain, train } from 'maxmargin';
import { cpuSeconds } from '../harness/measure';
import { printTable, showSeconds } from '../harness/report';
import type { Experiment } from './experiment';
import { type Options, ocrWords, type Word } from './ocr-fits';
import { draw } from './plot';
import { inTurn } from './sampling';

const MAX_SECONDS = 3;
const TOLERANCE = 1e-4;
const REPORTED_GAPS = [0.1, 0.01, 0.001];

const RUNS: readonly { loss: string; options: Options }[] = [
  ...(['smo', 'frank-wolfe', 'eg', 'cutting-plane', 'subgradient'] as const).map((solver) => ({
    loss: 'hinge loss (M3N)',
    options: { solver, C: 0.1 },
  })),
  ...(['frank-wolfe', 'eg', 'lbfgs'] as const).map((solver) => ({
    loss: 'log loss (CRF)',
    options: { learner: 'crf', solver, C: 1 } as const,
  })),
];

interface Pass {
  seconds: number;
  primal: number;
  dual: number | null;
}

async function trace(words: readonly Word[], options: Options): Promise<Pass[]> {
  // Without this, the first solver would pay for compiling the code that all of them share.
  await train(chain(), words, { ...options, maxPasses: 3 });
  const passes: Pass[] = [];
  const start = cpuSeconds();
  await train(chain(), words, {
    ...options,
    tolerance: TOLERANCE,
    maxPasses: 1e6,
    onProgress({ primal, dual }): 'stop' | undefined {
      const seconds = cpuSeconds() - start;
      if (primal !== null) passes.push({ seconds, primal, dual });
      return seconds > MAX_SECONDS ? 'stop' : undefined;
    },
  });
  return passes;
}

export const solvers: Experiment = {
  title: 'Gap against time',
  data: ['ocr'],
  async run(cache): Promise<void> {
    const words = ocrWords().filter(({ fold }) => fold === 0);
    const traces = await inTurn(RUNS, async ({ loss, options }) => ({
      loss,
      solver: String(options.solver),
      passes: await cache([options, TOLERANCE, MAX_SECONDS], () => trace(words, options)),
    }));
    const curves = traces.map(({ loss, solver, passes }) => {
      const rivals = traces.filter((other) => other.loss === loss).flatMap((other) => other.passes);
      const bestDual = Math.max(...rivals.map(({ dual }) => dual ?? -Infinity));
      return passes.map(({ seconds, primal, dual }) => ({
        loss,
        solver,
        seconds,
        gap: (primal - (dual ?? bestDual)) / primal,
      }));
    });

    printTable([
      ['loss', 'solver', ...REPORTED_GAPS.map((gap) => `to a gap of ${100 * gap}%`)],
      ...curves.map((curve) => [
        curve[0].loss,
        curve[0].solver,
        ...REPORTED_GAPS.map((target) => {
          const first = curve.find(({ gap }) => gap <= target);
          return first ? showSeconds(first.seconds) : 'not reached';
        }),
      ]),
    ]);
    await draw('solvers', {
      description: 'Relative duality gap against time for each solver',
      data: { values: curves.flat().filter(({ gap }) => gap > 0) },
      width: 320,
      height: 280,
      mark: { type: 'line', strokeWidth: 1.5, clip: true },
      encoding: {
        column: { field: 'loss' },
        x: {
          field: 'seconds',
          type: 'quantitative',
          title: 'processor seconds',
          scale: { type: 'log', nice: false },
          axis: { values: [0.01, 0.03, 0.1, 0.3, 1, 3], format: '~g' },
        },
        y: {
          field: 'gap',
          type: 'quantitative',
          scale: { type: 'log', domain: [TOLERANCE, 2], nice: false },
          axis: { values: [1e-4, 1e-3, 0.01, 0.1, 1], format: '~%' },
        },
        color: { field: 'solver', sort: null },
      },
    });
  },
};
