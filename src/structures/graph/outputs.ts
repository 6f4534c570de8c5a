// A graph's outputs, as labels or as indices into them.

import { InputError, optionError } from '../../../bindings/errors';
import { requireOneEach } from '../../base/checks';
import { describe } from '../../base/values';
import { strideOf } from '../../inference/shared/marginals';
import { checkOutputLength, type Labels } from '../shared/labels/labels';
import type { Matrix } from '../types';

export const areIndices = (output: unknown): output is ArrayLike<number> =>
  ArrayBuffer.isView(output) && 'length' in output;

/** The unchecked label of each node; the index −1 gives `null`. `labels` is `null` while their order is not yet known. */
export function readOutput(
  output: unknown,
  nodeCount: number,
  labels: readonly string[] | null,
): readonly unknown[] {
  if (!areIndices(output)) return checkOutputLength(output, nodeCount);
  if (labels === null) {
    throw new InputError(
      "an output of indices needs declared labels, as in graph({ labels: ['ground', 'figure'] })",
    );
  }
  requireOneEach(output.length, 'the output', nodeCount, 'node', 'label');
  const named = new Array<string | null>(nodeCount);
  for (let position = 0; position < nodeCount; position++) {
    named[position] = output[position] === -1 ? null : labels[output[position]];
    if (named[position] !== undefined) continue;
    throw new InputError(`labels are numbered from 0 to ${labels.length - 1}, not ${output[position]}`, {
      position,
    });
  }
  return named;
}

/** Whether checked constraints ask for the one flat `form` that the method has. */
export function wants(constraints: unknown, form: string): boolean {
  const wanted = (constraints as { as?: unknown } | undefined)?.as;
  if (wanted === undefined || wanted === form) return wanted === form;
  throw optionError(`as can be '${form}' here, not ${describe(wanted)}`);
}

/** The core's marginals with a column for each label, summed over its sub-states. */
export function labelMatrix(
  marginals: Float32Array,
  nodeCount: number,
  { labels, perLabel }: Labels,
): Matrix<Float32Array> {
  const [columns, stride] = [labels.length, strideOf(labels.length * perLabel)];
  const data = new Float32Array(nodeCount * columns);
  for (let node = 0; node < nodeCount; node++) {
    for (let state = 0; state < columns * perLabel; state++) {
      const cell = node * columns + Math.floor(state / perLabel);
      data[cell] = Math.min(1, data[cell] + marginals[node * stride + state]);
    }
  }
  return { data, columns };
}
