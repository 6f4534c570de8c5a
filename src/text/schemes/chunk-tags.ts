// Decides which labels of a set mark chunks. All else reads them in the standard spelling: B-LOC, I-LOC, O.

import { labelKey, speller } from '../spellings';

/** The role that each letter stands for, in BIOES, BILOU, BMES and BMEWO. */
const ROLES: Readonly<Record<string, string>> = {
  ...{ B: 'B', I: 'I', M: 'I' },
  ...{ E: 'E', L: 'E', S: 'S', U: 'S', W: 'S' },
};

const PREFIXED = /^(?<letter>[a-z])[-_.:/|+ ](?<type>.*)$/is;
const SUFFIXED = /^(?<type>.+)[-_.:/|+ ](?<letter>[a-z])$/is;
const OUTSIDE_NAME = /^(o([-_]o?)?|0|_|-|out(side)?|other|none|)$/i;

/** A label that has the form of a tag. Its letter is a capital, and may stand for no role. */
interface Candidate {
  readonly letter: string;
  readonly type: string;
}

const namesOutside = (label: string): boolean => OUTSIDE_NAME.test(labelKey(label).trim());

/** Whether a label, whatever the others are, begins as the tag of a chunk does. */
export const opensChunk = (label: string): boolean => /^[BI]-/.test(label);

function candidatesIn(labels: readonly string[], form: RegExp): (Candidate | undefined)[] {
  const parts = labels.map((label) => (form.exec(label.trimStart()) ?? form.exec(labelKey(label)))?.groups);
  const keys = parts.map((each) => each && each.letter + labelKey(each.type));
  // A saved model may have one tag in two spellings, which are then two types.
  const twins = new Set(
    parts.filter((_, id) => keys.indexOf(keys[id]) !== keys.lastIndexOf(keys[id])).map((each) => each?.type),
  );
  const spell = speller([]);
  return parts.map(
    (each) =>
      each && {
        letter: each.letter.toUpperCase(),
        type: twins.has(each.type) ? each.type : spell(each.type.trim()),
      },
  );
}

/** Reads the labels of one form, such as a letter in front. A plain label gives `undefined`. */
function readTags(labels: readonly string[], form: RegExp): (string | undefined)[] {
  const candidates = candidatesIn(labels, form);
  const letters = new Map<string, string>();
  for (const { letter, type } of candidates.filter((each) => each !== undefined))
    letters.set(type, (letters.get(type) ?? '') + letter);
  // B-CELL beside T-CELL, or ZONE-B and ZONE-I beside ZONE-A, is one of a series.
  for (const [type, own] of letters)
    if (own.includes('A') || (/[^BIMELSUWO]/.test(own) && !own.includes('I'))) letters.delete(type);
  const opened = [...letters.values()].filter((own) => /[BI]/.test(own));
  const inUse = opened.join('');
  const isTag = ({ letter, type }: Candidate): boolean => {
    const own = letters.get(type);
    if (own === undefined || ROLES[letter] === undefined) return false;
    if (/[BI]/.test(own)) return true;
    // A chunk of one token needs no other tag of its type, but E-MAIL or S-CORP among BIO tags is no such chunk.
    if (ROLES[letter] === 'S') return inUse === '' || /[ELSUW]/.test(inUse);
    return letter === 'E' && inUse.includes('E') && !inUse.includes('B');
  };
  const tags = candidates.map((each) =>
    each && isTag(each) ? `${ROLES[each.letter]}-${each.type}` : undefined,
  );
  if (opened.some((own) => /B.*[IEL]|[IEL].*B|I.*[EL]|[EL].*I/.test(own))) return tags;
  // No chunk shows two of its tags, so the other labels must leave little doubt.
  const plain = labels.filter((label, id) => tags[id] === undefined && !namesOutside(label)).length;
  const standard = labels.filter((label, id) => tags[id] !== undefined && opensChunk(label)).length;
  const isSure = plain === 0 && (form === PREFIXED || labels.some(namesOutside));
  return isSure || standard > plain ? tags : tags.map(() => undefined);
}

/** Sets such as B, I, O and B, M, E, S; B with only M or S is more likely a pair of classes. */
export function areBareRoles(labels: readonly string[]): boolean {
  return (
    labels.includes('B') &&
    labels.some((label) => /^[IELO]$/.test(label)) &&
    labels.every((label) => /^[BIMELSUWO]$/.test(label))
  );
}

/** Each label as a tag in the standard spelling. Those that mark no chunk, by themselves or in this company, give `O`. */
export function standardTags(labels: readonly string[]): string[] {
  const letters = labels.map((label) => labelKey(label).toUpperCase());
  if (areBareRoles(letters)) return letters.map((letter) => (letter === 'O' ? 'O' : `${ROLES[letter]}-`));
  const [prefixed, suffixed] = [PREFIXED, SUFFIXED].map((form) => readTags(labels, form));
  const tags = suffixed.filter(Boolean).length > prefixed.filter(Boolean).length ? suffixed : prefixed;
  return tags.map((tag) => tag ?? 'O');
}

/**
 * The labels of one sequence, and those that probably go with them. `S S` shows only one of its roles, and
 * `B-ADDR NAME` is more likely to lack an `I-ADDR` than to be two plain labels.
 */
export function likelySet(sequence: readonly string[]): string[] {
  const [set, roles] = [[...new Set(sequence)], [...'BIMELSUO']];
  if (set.every((label) => roles.includes(label))) return roles;
  const others = set.filter((label) => !opensChunk(label) && !namesOutside(label));
  if (others.length !== 1 || PREFIXED.test(others[0])) return set;
  const types = set.filter(opensChunk).map((label) => label.slice(2));
  return [...new Set([...set, ...types.flatMap((type) => [`B-${type}`, `I-${type}`])])];
}

export const marksChunks = (labels: readonly string[]): boolean =>
  standardTags(labels).some((tag) => tag !== 'O');

/**
 * As `standardTags`, for scoring: a run of a plain label is a chunk too, unless the label stands for what is outside.
 * It does if it is called so, or if nothing else could.
 */
export function scoredTags(labels: readonly string[]): string[] {
  const tags = standardTags(labels);
  const plain = labels.filter((_, id) => tags[id] === 'O');
  const isOutside = (label: string): boolean =>
    namesOutside(label) || (plain.length === 1 && !PREFIXED.test(label));
  return labels.map((label, id) => (tags[id] !== 'O' || isOutside(label) ? tags[id] : `I-${label}`));
}
