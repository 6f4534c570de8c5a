import { LimitError } from '../../../bindings/errors';

/** More would fill the JavaScript heap, which ends the process. */
const MAX_PROBABILITIES = 25_000_000;

/** The core pads each row of scores to a multiple of four. */
export const strideOf = (labelCount: number): number => (labelCount + 3) & ~3;

export function checkProbabilityCount(nodeCount: number, labelCount: number): void {
  if (nodeCount * labelCount <= MAX_PROBABILITIES) return;
  throw new LimitError(
    `marginals are limited to 25 million numbers, and this is ${labelCount} for each of ${nodeCount} positions; split the input`,
  );
}

/** A label-to-probability record for each of the first rows of the core's marginals, summed over sub-states. */
export function labelRecords(
  marginals: Float32Array,
  nodeCount: number,
  labels: readonly string[],
  perLabel = 1,
): Record<string, number>[] {
  checkProbabilityCount(nodeCount, labels.length);
  // A copy has every label as its own key, so that assigning to `__proto__` is like any other assignment.
  const blank = Object.fromEntries(labels.map((label) => [label, 0.5]));
  const stride = strideOf(labels.length * perLabel);
  return Array.from({ length: nodeCount }, (_, node) => {
    const record = { ...blank };
    for (let id = 0, at = node * stride; id < labels.length; id++) {
      let sum = 0;
      for (let sub = 0; sub < perLabel; sub++) sum += marginals[at++];
      record[labels[id]] = Math.min(1, sum);
    }
    return record;
  });
}
