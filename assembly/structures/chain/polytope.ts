// A chain's polytope is the local one, with an edge for each step.

import { Quad, Row } from '../../numeric/simd';
import { Polytope } from '../polytope';
import { describeNodes, fitTable, repairNodes, tieEdge } from '../shared/local-polytope';

export function describeChain(length: i32, labels: i32, hasStepSites: bool, polytope: Polytope): void {
  const stride = Quad.pad(labels);
  describeNodes(length, labels, polytope);
  for (let step = 1; step < length; step++) {
    const first = polytope.variableCount;
    for (let pair = 0; pair < labels * labels; pair++) {
      const shared = (length + pair / labels) * stride + (pair % labels);
      polytope.addPart(shared);
      if (hasStepSites) polytope.addPart(shared + step * labels * stride);
      polytope.endVariable();
    }
    tieEdge(first, step - 1, step, labels, false, polytope);
  }
}

export function repairChain(length: i32, labels: i32, z: usize): void {
  repairNodes(length, labels, z);
  for (let step = 1; step < length; step++) {
    const table = z + Row.bytes((length + (step - 1) * labels) * labels);
    fitTable(table, z + Row.bytes((step - 1) * labels), z + Row.bytes(step * labels), labels);
  }
}
