import { expect, test } from 'vitest';
import { multilabel, train } from '../../../src/index';

test.each(['smo', 'frank-wolfe'])(
  '%s goes on when a first step reaches the edge of the Laplace domain',
  async (solver) => {
    const labels = Array.from({ length: 8 }, (_, i) => `l${i}`);
    const examples = [
      { input: { c: -0.37764885975047946 }, output: ['l1', 'l4', 'l5', 'l6', 'l7'] },
      { input: { c: 0.06069957744330168 }, output: ['l1', 'l2', 'l4'] },
    ];
    const structure = multilabel({ labels, edges: 'tree', bias: false });
    const options = { learner: 'maxendnet', C: 20, maxPasses: 200 };
    const { report } = await train(structure, examples, { ...options, solver });
    const judge = await train(structure, examples, { ...options, solver: 'min-max' });
    expect(report.dual).toBeGreaterThan(0.9 * judge.report.dual);
    expect(report.dual).toBeLessThanOrEqual(judge.report.primal);
  },
);
