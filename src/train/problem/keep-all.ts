// Holds the examples of a source that can be read only once, for a codec that reads them twice.

import type { Pacer } from '../../base/pacer';
import { isRecord } from '../../base/values';
import { withDeclaration } from '../../structures/shared/features/declared';
import type { Example } from '../../structures/types';

/** Reaches a sequence, its tokens, their features and the lists in those. A bound also ends a cycle. */
const COPIED_LEVELS = 4;

function copyOf(value: unknown, levels = COPIED_LEVELS): unknown {
  if (typeof value !== 'object' || value === null || levels === 0) return value;
  if (Array.isArray(value)) return value.map((item) => copyOf(item, levels - 1));
  if (ArrayBuffer.isView(value)) return 'length' in value ? (value as Uint8Array).slice() : value;
  if (Object.getPrototypeOf(value) !== Object.prototype) return value;
  const copy: Record<string, unknown> = { ...withDeclaration(value) };
  for (const key of Object.keys(copy)) copy[key] = copyOf(copy[key], levels - 1);
  return copy;
}

/** A source may fill the same example or lists anew for each turn, so what is kept of it is a copy. */
export async function keepAll(
  source: Iterable<Example> | AsyncIterable<Example>,
  pacer: Pacer,
): Promise<readonly Example[]> {
  if (Array.isArray(source)) return source;
  const kept: Example[] = [];
  await pacer.forEach(source, (example: Example) => {
    kept.push(
      isRecord(example)
        ? { ...example, input: copyOf(example.input), output: copyOf(example.output) }
        : example,
    );
  });
  return kept;
}
