// Why a solver may have run out of passes, as far as the data shows it.
import { definitions, type Tasks } from '../structures/table';
import type { Example } from '../structures/types';
import { describe, isRecord } from '../structures/values';

/** A solver's steps shrink with the square of the largest value, beside a bias of 1. */
const LARGE_VALUE = 50;
/** Reading all the data again would take longer than a pass. */
const SAMPLED_EXAMPLES = 500;

interface Largest {
  value: number;
  key?: string;
}

function findLargest(features: unknown, key: string | undefined, largest: Largest): void {
  if (typeof features === 'number') {
    if (Math.abs(features) > Math.abs(largest.value)) Object.assign(largest, { value: features, key });
  } else if (Array.isArray(features)) {
    for (const item of features) findLargest(item, key, largest);
  } else if (isRecord(features)) {
    for (const [name, item] of Object.entries(features)) findLargest(item, name, largest);
  }
}

/** What to do about training that did not converge on these examples. */
export function remedyFor(examples: Iterable<Example>, kind: keyof Tasks): string {
  const { slowRemedy, featuresOf } = definitions[kind];
  if (slowRemedy !== undefined) return slowRemedy;
  const largest: Largest = { value: 0 };
  let left = SAMPLED_EXAMPLES;
  for (const { input } of examples) {
    findLargest(featuresOf?.(input) ?? input, undefined, largest);
    if (--left === 0) break;
  }
  if (Math.abs(largest.value) >= LARGE_VALUE) {
    const name = largest.key === undefined ? 'a feature' : `the feature ${describe(largest.key)}`;
    return `${name} reaches ${largest.value}, and large values stall training: scale each feature to a size near 1`;
  }
  return 'allow more passes or lower -C';
}
