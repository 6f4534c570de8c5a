import { InputError } from '../../../../bindings/errors';
import { describe, isRecord } from '../../../base/values';
import { likelySet, standardTags } from '../../../text/schemes/chunk-tags';
import { chunksOf, type Span } from '../../../text/schemes/scheme';
import { labelKey, speller } from '../../../text/spellings';
import { checkLabelSequence } from '../labels/labels';

/** Where a token lies in its text. */
interface Offsets {
  readonly start: number;
  readonly end: number;
}

function spansOfLabels(given: readonly string[]): Span[] {
  const labels = given.map(speller([]));
  const set = likelySet(labels);
  const tags = new Map(standardTags(set).map((tag, id) => [set[id], tag]));
  for (const label of set)
    if (tags.get(label) === 'O' && !/^o$/i.test(labelKey(label))) tags.set(label, `I-${label}`);
  return chunksOf(labels.map((label) => tags.get(label) as string));
}

function checkOffsets(token: unknown, position: number): Offsets {
  if (isRecord(token) && Number.isFinite(token.start) && Number.isFinite(token.end))
    return token as unknown as Offsets;
  throw new InputError(
    `a token must have a start and an end, as from tokenize, but this is ${describe(token)}; ` +
      'spans(labels) gives token positions',
    { position },
  );
}

/**
 * The spans that chunk tags such as `B-LOC` mark, from the first token up to but not including `end`. A tag that
 * continues no span opens one, and a run of one label that is no such tag and is not `O` is a span too.
 */
export function spans(labels: readonly string[]): Span[];
/** The same spans in the offsets of the tokens, such as those of `tokenize`. */
export function spans(tokens: readonly Offsets[], labels: readonly string[]): Span[];
export function spans(items: readonly unknown[], labels?: unknown): Span[] {
  if (!Array.isArray(items))
    throw new InputError(`spans takes an array of labels or of tokens, not ${describe(items)}`);
  // A number is the index that `outputs.map(spans)` passes.
  if (labels === undefined || typeof labels === 'number')
    return spansOfLabels(checkLabelSequence(items, items.length));
  const tokens = Array.from(items, checkOffsets);
  return spansOfLabels(checkLabelSequence(labels, tokens.length)).map(({ start, end, label }) => ({
    start: tokens[start].start,
    end: tokens[end - 1].end,
    label,
  }));
}
