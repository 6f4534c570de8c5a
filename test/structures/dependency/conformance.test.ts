import { describe, vi } from 'vitest';
import { conforms } from '../../train/conformance/conformance';
import { treeSubject } from './subject';
import { randomTrees } from './support';

vi.mock('../../../src/structures/dependency/built-in-features', async (original) => {
  const { FEW_FEATURES } = await import('./few-features');
  return { ...(await original<object>()), firstOrderFeatures: () => FEW_FEATURES };
});

const weigh = (examples) =>
  examples.map((example, i) => ({ ...example, weight: [1, 2.5, 0, 0.3, 1][i % 5] }));
const labels = ['x', 'y'];

describe('trees with relations', () =>
  conforms(treeSubject(weigh(randomTrees(1, [3, 2, 3, 1, 3], labels)), { labels })));

describe('projective trees', () =>
  conforms(treeSubject(weigh(randomTrees(2, [4, 3, 2, 4], undefined, true)), { projective: true })));
