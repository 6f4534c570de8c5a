import { optionError } from '../../bindings/errors';
import type { OptionSpec } from './option-specs';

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

/** Whether labels mark chunks. A label such as E-MAIL among plain ones does not make them do so. */
export function marksChunks(labels: readonly string[]): boolean {
  const tags = labels.filter((label) => label !== 'O');
  const areEnds = tags.length > 0 && tags.every((label) => /^[ELSU]-/.test(label));
  return tags.some((label) => /^[BI]-/.test(label)) || areEnds || areBareRoles(labels);
}

export const isBareRole = (label: string): boolean => /^[BIMELSUO]$/.test(label);

/** Sets such as B, I, O and B, M, E, S; B with only M or S is more likely a pair of classes. */
export function areBareRoles(labels: readonly string[]): boolean {
  return labels.includes('B') && labels.some((label) => /^[IELO]$/.test(label)) && labels.every(isBareRole);
}

/** A label without a role is outside every chunk. A role with no hyphen counts only if `allowsBare`. */
export function parseTag(label: string, allowsBare: boolean): Tag {
  const hasRole = label[1] === '-' || (allowsBare && label.length === 1);
  const role = hasRole ? ROLES[label[0]] : undefined;
  return role === undefined ? OUTSIDE : { role, type: label.slice(2) };
}

/** The ends of a sequence count as OUTSIDE. */
function mayFollow(scheme: Scheme, previous: Tag, next: Tag): boolean {
  const isOpen = previous.role === 'B' || previous.role === 'I';
  const continues = next.role === 'I' || next.role === 'E';
  if (continues) return isOpen && previous.type === next.type;
  return scheme === 'bio' || !isOpen;
}

function tagsOf(labels: readonly string[]): Tag[] {
  const allowsBare = areBareRoles(labels);
  return labels.map((label) => parseTag(label, allowsBare));
}

/** Refuses a declared scheme under which these labels could never form a chunk. */
export function checkScheme(scheme: Scheme, labels: readonly string[]): Scheme {
  if (scheme === 'none' || !marksChunks(labels)) return scheme;
  const has = (role: Tag['role']): boolean => tagsOf(labels).some((tag) => tag.role === role);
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

  detect(labels: readonly string[]): Scheme {
    if (!marksChunks(labels)) return 'none';
    const tags = [OUTSIDE, ...tagsOf(labels)];
    const scheme = tags.some(({ role }) => role === 'E' || role === 'S') ? 'bioes' : 'bio';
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

export function schemeRules(scheme: Scheme, labels: readonly string[]): ChainRules {
  const rules: ChainRules = { first: [], last: [], pairs: [] };
  if (scheme === 'none') return rules;
  const tags = tagsOf(labels);
  tags.forEach((tag, id) => {
    if (!mayFollow(scheme, OUTSIDE, tag)) rules.first.push(id);
    if (!mayFollow(scheme, tag, OUTSIDE)) rules.last.push(id);
    for (let next = 0; next < tags.length; next++)
      if (!mayFollow(scheme, tag, tags[next])) rules.pairs.push(id, next);
  });
  return rules;
}
