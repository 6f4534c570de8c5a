// What a scheme leaves possible, step by step along a sequence.

import type { Place } from '../../../bindings/errors';
import type { KnownLabels } from '../../structures/shared/labels/knowledge';
import { type Scheme, schemeRules } from './scheme';

/** Whether one label id may follow another. −1 stands for either end of the sequence. */
export type StepTest = (previous: number, next: number) => boolean;

export function stepTest(scheme: Scheme, tags: readonly string[]): StepTest {
  const { first, last, pairs } = schemeRules(scheme, tags);
  const cell = (previous: number, next: number): number => (previous + 1) * (tags.length + 1) + next + 1;
  const isForbidden = new Uint8Array((tags.length + 1) ** 2);
  for (const id of first) isForbidden[cell(-1, id)] = 1;
  for (const id of last) isForbidden[cell(id, -1)] = 1;
  for (let i = 0; i < pairs.length; i += 2) isForbidden[cell(pairs[i], pairs[i + 1])] = 1;
  return (previous, next) => isForbidden[cell(previous, next)] === 0;
}

/** The labels that a position can have, and the states that each choice at the next position leads to. */
interface Reach {
  readonly ids: readonly number[];
  readonly next: Map<number, Reach>;
}

/** The first place at which an output with open labels can no longer obey the scheme. */
export function findDeadEnd(truth: KnownLabels, scheme: Scheme, tags: readonly string[]): Place | undefined {
  if (!truth.hasOpen) return undefined;
  const isPossible = stepTest(scheme, tags);
  const start: Reach = { ids: [-1], next: new Map() };
  const reaches = new Map<string, Reach>();
  const advance = (from: Reach, choice: number): Reach => {
    const candidates = truth.membersOf(choice) ?? [...tags.keys()];
    const ids = candidates.filter((id) => from.ids.some((previous) => isPossible(previous, id)));
    const reach = reaches.get(`${ids}`) ?? { ids, next: new Map() };
    reaches.set(`${ids}`, reach);
    from.next.set(choice, reach);
    return reach;
  };
  for (const [example, choices] of truth.outputs()) {
    if (choices.every((choice) => choice >= 0)) continue;
    let reach = start;
    for (const [position, choice] of choices.entries()) {
      reach = reach.next.get(choice) ?? advance(reach, choice);
      const isLast = position === choices.length - 1;
      if (!reach.ids.some((id) => !isLast || isPossible(id, -1))) return { example, position };
    }
  }
  return undefined;
}
