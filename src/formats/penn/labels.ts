// What treebanks write beside a tree itself: function tags, indices and traces. Other grammars use the same characters
// in labels and words of their own, such as DATE-START and *, so only what is known is taken off.

const setOf = (...lists: string[]): Set<string> => new Set(lists.join(' ').split(' '));

const CATEGORIES = setOf(
  // The Penn Treebank, and those that extend it.
  'S SBAR SBARQ SINV SQ ADJP ADVP CONJP FRAG INTJ LST NAC NP NX PP PRN PRT QP RRC UCP VP WHADJP WHADVP WHNP WHPP X',
  'NML EDITED CIT META TITLE HEADING CAPTION TOP ROOT',
  // Chinese, German and French treebanks.
  'IP CP CLP DNP DP DVP LCP VCD VCP VNV VPT VRD VSB AP AVP CAP CAVP CNP CO CPP CS CVP MPN NM PN VZ',
  'SENT VN VPinf VPpart Sint Srel Ssub AdP COORD',
);

const FUNCTION_TAGS = setOf(
  'ADV NOM DTV LGS PRD PUT SBJ TPC VOC BNF DIR EXT LOC MNR PRP TMP CLR CLF HLN TTL ETC FRM IMP SEZ UNF',
  'APP CND FOC IJ IO OBJ PN Q SHORT WH SB OA OC DA MO PD NK CJ HD RC RE AG PG OP CC SUJ MOD ATS ATO A_OBJ DE_OBJ P_OBJ',
);

/** Marks the root of a fallback. */
export const FALLBACK = '-FALLBACK';

/** The treebank's category that a label starts with, if any. `ADVP|PRT` is an annotator's doubt. */
function categoryOf(label: string): string | undefined {
  const [category] = label.split(/[-=|]/, 1);
  return CATEGORIES.has(category) ? category : undefined;
}

/** `NP-SBJ-1` and `VP=2` become `NP` and `VP`; `DATE-START` and `PP-FROM` stay. */
export function withoutFunctionTags(written: string): string {
  if (!written.includes('-') && !written.includes('=')) return written;
  const label = written.endsWith(FALLBACK) ? written.slice(0, -FALLBACK.length) || written : written;
  if (categoryOf(label) === undefined) return label;
  const [category, ...tags] = label.replace(/[-=]\d+(?=$|[-=])/g, '').split('-');
  return [category, ...tags.filter((tag) => !FUNCTION_TAGS.has(tag))].join('-');
}

const TRACE = /^\*([A-Za-z?]+\*(-\d+)?|-\d+)$/;

/**
 * Whether a word is an empty element that has no `-NONE-` over it, as in the treebank's files without tags. A bare `*`
 * is one only if it is all of a noun phrase, and `0` if it opens a clause.
 */
export function isTrace(word: string, parent: string, isFirst: boolean, isLast: boolean): boolean {
  if (word === '0') return isFirst && /^(SBAR|WH\w+)$/.test(categoryOf(parent) ?? '');
  if (word === '*') return isFirst && isLast && categoryOf(parent) === 'NP';
  return word[0] === '*' && TRACE.test(word) && categoryOf(parent) !== undefined;
}
