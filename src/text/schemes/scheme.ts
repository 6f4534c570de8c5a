import { optionError } from '../../../bindings/errors';
import type { OptionSpec } from '../../base/option-specs';
import { describeSome } from '../../base/values';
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
export const boundTags = ({
  labels,
  tags,
}: {
  labels: readonly string[];
  tags?: readonly string[];
}): readonly string[] =>
  tags ?? (areBareRoles(labels) && !labels.includes('W') ? labels.map((label) => `${label}-`) : labels);

/** The ends of a sequence count as OUTSIDE. */
export function mayFollow(scheme: Scheme, previous: Tag, next: Tag): boolean {
  const isOpen = previous.role === 'B' || previous.role === 'I';
  const continues = next.role === 'I' || next.role === 'E';
  if (continues) return isOpen && previous.type === next.type;
  return scheme === 'bio' || !isOpen;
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

/** A labelled stretch of tokens, or of a text. */
export interface Span {
  /** The first token or offset, from 0. */
  start: number;
  /** One past the last. */
  end: number;
  /** Its label, without a prefix such as `B-`. */
  label: string;
}

/** The chunks that standard tags mark. As in conlleval, a tag that continues no chunk opens one. */
export const chunksOf = (tags: readonly string[]): Span[] =>
  chunksAt(tags.length, (at) => parseTag(tags[at]));

export function chunksAt(length: number, tagAt: (position: number) => Tag): Span[] {
  const chunks: Span[] = [];
  for (let position = 0, previous = OUTSIDE; position < length; position++) {
    const tag = tagAt(position);
    const isOpen = (previous.role === 'B' || previous.role === 'I') && previous.type === tag.type;
    if (isOpen && (tag.role === 'I' || tag.role === 'E')) chunks[chunks.length - 1].end++;
    else if (tag.role !== 'O') chunks.push({ start: position, end: position + 1, label: tag.type });
    previous = tag;
  }
  return chunks;
}

/** Refuses a declared scheme that no label could be subject to. */
export function requireChunkTags(scheme: Scheme, labels: readonly string[]): void {
  if (scheme === 'none' || labels.some(opensChunk) || marksChunks(labels)) return;
  const found = labels.length === 0 ? '' : `, and these are ${describeSome(labels)}`;
  throw optionError(
    `the scheme '${scheme}' needs labels that mark chunks, such as ['O', 'B-PER', 'I-PER']${found}`,
  );
}
