import { optionError } from '../../../bindings/errors';
import type { OptionSpec } from '../../base/option-specs';
import { describeSome } from '../../base/values';
import type { Schema } from '../../structures/contract';
import { areBareRoles, marksChunks, opensChunk } from './chunk-tags';

export type Scheme = 'bio' | 'bioes' | 'none';

export const schemeOption: OptionSpec = {
  type: 'choice',
  choices: ['auto', 'bio', 'bioes', 'none'],
  default: 'auto',
  help: 'never predict a sequence that breaks this chunk scheme; auto takes the one that the data obeys',
};

/** A label's place in a chunk, and the chunk's type. */
export interface Tag {
  readonly role: 'B' | 'I' | 'E' | 'S' | 'O';
  readonly type: string;
}

export const OUTSIDE: Tag = { role: 'O', type: '' };

/** BILOU's L and U and BMES's M are other names for E, S and I. */
const ROLES: Readonly<Record<string, Tag['role']>> = {
  B: 'B',
  I: 'I',
  M: 'I',
  E: 'E',
  L: 'E',
  S: 'S',
  U: 'S',
};

/** Reads a tag in the standard spelling. */
export function parseTag(tag: string): Tag {
  const role = tag[1] === '-' ? ROLES[tag[0]] : undefined;
  return role === undefined ? OUTSIDE : { role, type: tag.slice(2) };
}

/** The tags that a saved model's scheme binds. Unless it records them, they are its labels as they stand. */
export const boundTags = ({ labels, tags }: Pick<Schema, 'labels' | 'tags'>): readonly string[] =>
  tags ?? (areBareRoles(labels) && !labels.includes('W') ? labels.map((label) => `${label}-`) : labels);

/** What a schema must record for `boundTags` to mean these tags. */
export function recordTags(labels: readonly string[], tags: readonly string[]): Pick<Schema, 'tags'> {
  const [bound, meant] = [boundTags({ labels }), tags].map((each) => JSON.stringify(each.map(parseTag)));
  return bound === meant ? {} : { tags };
}

/** The ends of a sequence count as OUTSIDE. */
function mayFollow(scheme: Scheme, previous: Tag, next: Tag): boolean {
  const isOpen = previous.role === 'B' || previous.role === 'I';
  const continues = next.role === 'I' || next.role === 'E';
  if (continues) return isOpen && previous.type === next.type;
  return scheme === 'bio' || !isOpen;
}

/** Refuses a declared scheme that no label could be subject to. */
export function requireChunkTags(scheme: Scheme, labels: readonly string[]): void {
  if (scheme === 'none' || labels.some(opensChunk) || marksChunks(labels)) return;
  const found = labels.length === 0 ? '' : `, and these are ${describeSome(labels)}`;
  throw optionError(
    `the scheme '${scheme}' needs labels that mark chunks, such as ['O', 'B-PER', 'I-PER']${found}`,
  );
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
  /** For each id + 1, the ids + 1 that followed it; 0 is the end of a sequence. */
  readonly #followers: Set<number>[] = [];

  add(previous: number, next: number): void {
    this.#followers[previous + 1] ??= new Set();
    this.#followers[previous + 1].add(next + 1);
  }

  /** Takes the standard tag of each id. */
  detect(standard: readonly string[]): Scheme {
    if (standard.every((tag) => tag === 'O')) return 'none';
    const tags = [OUTSIDE, ...standard.map(parseTag)];
    const has = (wanted: Tag['role']): boolean => tags.some(({ role }) => role === wanted);
    const scheme = has('E') || (has('S') && !has('B')) ? 'bioes' : 'bio';
    const isObeyed = this.#followers.every((followers, previous) =>
      [...followers].every((next) => mayFollow(scheme, tags[previous], tags[next])),
    );
    return isObeyed ? scheme : 'none';
  }
}

/** Label ids that may not start a sequence or end it, and a flat list of (previous, next) pairs. */
export interface ChainRules {
  readonly first: number[];
  readonly last: number[];
  readonly pairs: number[];
}

export function schemeRules(scheme: Scheme, standard: readonly string[]): ChainRules {
  const rules: ChainRules = { first: [], last: [], pairs: [] };
  if (scheme === 'none') return rules;
  const tags = standard.map(parseTag);
  tags.forEach((tag, id) => {
    if (!mayFollow(scheme, OUTSIDE, tag)) rules.first.push(id);
    if (!mayFollow(scheme, tag, OUTSIDE)) rules.last.push(id);
    for (let next = 0; next < tags.length; next++)
      if (!mayFollow(scheme, tag, tags[next])) rules.pairs.push(id, next);
  });
  return rules;
}
