// Which chunk scheme the training outputs obey, and what it leaves possible step by step along a sequence.

import { optionError, type Place } from '../../../../bindings/errors';
import { boundTags, mayFollow, OUTSIDE, parseTag, type Scheme, type Tag } from '../../../text/schemes/scheme';
import type { Schema } from '../../contract';
import type { KnownLabels } from '../labels/knowledge';

/** What a schema must record for `boundTags` to mean these tags. */
export function recordTags(labels: readonly string[], tags: readonly string[]): Pick<Schema, 'tags'> {
  const [bound, meant] = [boundTags({ labels }), tags].map((each) => JSON.stringify(each.map(parseTag)));
  return bound === meant ? {} : { tags };
}

/** Refuses a declared scheme under which these standard tags could never form a chunk. */
export function checkScheme(scheme: Scheme, tags: readonly string[]): Scheme {
  if (scheme === 'none' || tags.every((tag) => tag === 'O')) return scheme;
  const has = (role: Tag['role']): boolean => tags.some((tag) => parseTag(tag).role === role);
  if (has('S') || (has('B') && (scheme === 'bio' || has('E')))) return scheme;
  throw optionError(
    `scheme '${scheme}' would forbid every chunk, as no label ${has('B') ? 'ends' : 'begins'} one; use 'auto'`,
  );
}

/** Sees the training outputs, as label ids, in order to say which scheme they all obey. */
export class SchemeDetector {
  /** For each id + 1, whether each id + 1 followed it; 0 is the end of a sequence. */
  readonly #followers: boolean[][] = [];

  add(previous: number, next: number): void {
    this.#followers[previous + 1] ??= [];
    this.#followers[previous + 1][next + 1] = true;
  }

  /** Takes the standard tag of each id. */
  detect(standard: readonly string[]): Scheme {
    if (standard.every((tag) => tag === 'O')) return 'none';
    const tags = [OUTSIDE, ...standard.map(parseTag)];
    const has = (wanted: Tag['role']): boolean => tags.some(({ role }) => role === wanted);
    const scheme = has('E') || (has('S') && !has('B')) ? 'bioes' : 'bio';
    const isObeyed = this.#followers.every((followers, previous) =>
      followers.every((_, next) => mayFollow(scheme, tags[previous], tags[next])),
    );
    return isObeyed ? scheme : 'none';
  }
}

/** Whether one label id may follow another. −1 stands for either end of the sequence. */
export type StepTest = (previous: number, next: number) => boolean;

export function stepTest(scheme: Scheme, standard: readonly string[]): StepTest {
  const tags = [OUTSIDE, ...standard.map(parseTag)];
  return (previous, next) => scheme === 'none' || mayFollow(scheme, tags[previous + 1], tags[next + 1]);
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
