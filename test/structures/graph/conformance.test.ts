import { describe } from 'vitest';
import { conforms } from '../../train/conformance/conformance';
import { labelsOf } from '../../train/conformance/subjects';
import { cycle, graphSubject, randomGraphs } from './subjects';

const costs = { y0: 2, y1: { y0: 0.25 } };
/** A cycle, a repeated link with a self-link, two components, a path and a node alone. */
const shapes = [
  cycle(3),
  [
    [0, 1],
    [1, 0],
    [1, 1],
  ],
  [[2, 1]],
  [
    [0, 1],
    [2, 1],
  ],
  [[1, 0]],
  [],
];

describe.each([
  ['directed', 3, { directed: true }, false],
  ['undirected', 3, {}, false],
  ['edge features', 2, { directed: true, bias: false }, true],
  ['associative', 3, { associative: true }, false],
  ['associative, by min-cut', 2, { associative: true, inference: 'min-cut' }, true],
])('%s', (_, labelCount, options, edgeFeatures) => {
  const labels = labelsOf(labelCount);
  conforms(
    graphSubject({ labels, costs, ...options }, randomGraphs({ seed: 3, labels, shapes, edgeFeatures })),
  );
});
