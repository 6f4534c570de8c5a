import { describe, test } from 'vitest';
import { expectCompactOptimum } from '../../train/compact-qp/compact-qp';
import { conforms } from '../../train/conformance/conformance';
import { labelsOf } from '../../train/conformance/subjects';
import { allPairs, bestTree, multilabelSubject, randomSets } from './subjects';

const labels = labelsOf(3);

describe('without edges', () => conforms(multilabelSubject('none', 3, [])));
describe('a tree', () => conforms(multilabelSubject('tree', 3, bestTree(randomSets(5, 10, 3), labels))));
describe('all pairs', () => conforms(multilabelSubject('all', 3, allPairs(labels))));

test.each([
  ['none', 4, 8],
  ['tree', 4, 8],
  ['all', 3, 8],
  ['all', 17, 2],
])(
  'with edges %s and %d labels, smo and min-max reach the optimum that HiGHS finds',
  async (edges, labelCount, count) => {
    await expectCompactOptimum(multilabelSubject(edges, labelCount, [], count));
  },
);
