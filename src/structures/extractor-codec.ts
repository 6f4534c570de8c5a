import type { Core } from '../../bindings/core';
import { InputError, optionError } from '../../bindings/errors';
import { type TextForm, textFormOf } from '../text/text-form';
import { extractorTemplates } from './built-in-templates';
import type { Codec, HeldOut, Inspector, Options, Schema } from './definition';
import { chunksOf, type Span } from './measures';
import { SequenceCodec } from './sequence';
import { distinctLabels, Spellings } from './spellings';
import { checkSpans, placeSpans, refuseCuts, tagsOfText } from './text-spans';
import { checkText, splitText, type TextToken, type Tokenizer } from './tokenize';
import { TokenEncoder } from './tokens';
import { describe, isRecord } from './values';

const COLUMNS = 2;

/** The user's labels, from the BIO labels of the tagger. */
export const spanLabelsOf = ({ labels }: Schema): string[] =>
  labels.filter((tag) => tag.startsWith('B-')).map((tag) => tag.slice(2));

export const tagsOfLabels = (labels: readonly string[]): string[] => [
  ...labels.flatMap((label) => [`B-${label}`, `I-${label}`]),
  'O',
];

function nameOfGap(gap: string, form: TextForm): string {
  if (gap === ' ') return 'space';
  if (gap === '' || form.normal(gap) === '') return 'none';
  if (/[\n\r\f\x85\u2028\u2029]/.test(gap)) return 'line';
  return gap.includes('\t') ? 'tab' : 'space';
}

/** Each token and the white space before it. Saved models rely on these. */
const columnsOf = (text: string, tokens: readonly TextToken[], form: TextForm): string[][] =>
  tokens.map((token, at) => [
    token.text,
    at === 0 ? 'line' : nameOfGap(text.slice(tokens[at - 1].end, token.start), form),
  ]);

/** Turns a text and its spans into a tagger's tokens and BIO labels, and back. */
export class ExtractorCodec implements Codec {
  readonly hasSpans = true;
  readonly #tagger: SequenceCodec;
  /** The labels of spans. The tagger knows each by the spelling that it first came in. */
  readonly #spellings: Spellings;
  readonly #firstSpellings: string[];
  readonly #tokenizer: Tokenizer;
  readonly #form: TextForm;
  /** `null` in training without declared labels, which takes new ones even if it goes on from a model. */
  #closedTags: Set<string> | null;
  /** The input last added. */
  #text = '';
  #tokens: readonly TextToken[] = [];

  constructor(
    core: Core,
    options: Options,
    private readonly schema: Schema | null,
  ) {
    const scheme = { scheme: 'bio' };
    const inner = schema && { ...schema, columns: COLUMNS, resolved: { ...schema.resolved, ...scheme } };
    const templates = (options.templates as string | undefined) ?? extractorTemplates;
    this.#firstSpellings = schema ? spanLabelsOf(schema) : distinctLabels((options.labels ?? []) as string[]);
    this.#spellings = new Spellings(this.#firstSpellings);
    const labels = options.labels && tagsOfLabels(this.#firstSpellings);
    this.#closedTags = labels ? new Set(labels as string[]) : null;
    this.#tagger = new SequenceCodec(
      core,
      { ...scheme, labels },
      inner,
      new TokenEncoder(core, templates, inner),
    );
    this.#tokenizer = options.tokenizer as Tokenizer;
    this.#form = textFormOf(schema);
  }

  addInput(input: unknown): number {
    this.#text = checkText(input);
    this.#tokens = splitText(this.#text, this.#tokenizer, this.#form);
    return this.#tagger.addInput(columnsOf(this.#text, this.#tokens, this.#form));
  }

  addOutput(output: unknown, nodeCount: number): void {
    const spans = this.#checkSpans(output);
    refuseCuts(this.#text, this.#tokens, spans, this.#tokenizer);
    const tags = tagsOfText(this.#tokens, spans);
    if (!this.#hasTags(tags)) {
      throw new InputError(
        'the model cannot give this output: it saw no such span of several tokens, or no text outside spans',
      );
    }
    this.#tagger.addOutput(tags, nodeCount);
  }

  close(): Schema {
    const { labels: tags, columns: _, tags: __, resolved, ...rest } = this.#tagger.close();
    const spell = (label: string): string => this.#spellings.labels[this.#spellings.add(label)];
    const labels = tags.map((tag) => (tag === 'O' ? tag : tag.slice(0, 2) + spell(tag.slice(2))));
    return { labels, ...rest, resolved: { tokenizer: this.#tokenizer, templates: resolved.templates } };
  }

  open(): void {
    this.#tagger.open();
    this.#closedTags = new Set(this.schema?.labels);
  }

  sendTargets(): void {
    this.#tagger.sendTargets();
  }

  decode(encoded: Int32Array): unknown {
    return chunksOf(this.#tagger.decode(encoded)).map((chunk) => {
      const [{ start }, { end }] = [this.#tokens[chunk.start], this.#tokens[chunk.end - 1]];
      return { start, end, label: chunk.label, text: this.#text.slice(start, end) };
    });
  }

  explain(inspector: Inspector): unknown[] {
    return this.#tagger.explain(inspector);
  }

  encodeConstraints(): never {
    throw optionError('an extractor takes no constraints; a tagger over tokenize does');
  }

  /** What the model cannot give, such as a span that cuts a token, has no way to come about. */
  encodeKnown(known: unknown, nodeCount: number): number[][] {
    if (isRecord(known)) {
      const [{ cut, ...chunk }] = placeSpans(this.#tokens, this.#checkSpans([known]));
      return cut === undefined ? this.#tagger.encodeKnown(chunk, nodeCount) : [];
    }
    const tags = tagsOfText(this.#tokens, this.#checkSpans(known));
    return this.#hasTags(tags) ? this.#tagger.encodeKnown(tags, nodeCount) : [];
  }

  encodeHeldOut(output: unknown, nodeCount: number): HeldOut {
    return this.#tagger.encodeHeldOut(
      tagsOfText(this.#tokens, checkSpans(this.#text, output, this.#form)),
      nodeCount,
    );
  }

  #hasTags(tags: readonly string[]): boolean {
    return tags.every((tag) => this.#closedTags?.has(tag) ?? true);
  }

  /** Once its labels are closed, it also refuses a label that it does not know. */
  #checkSpans(output: unknown): Span[] {
    const spans = checkSpans(this.#text, output, this.#form);
    for (const span of spans) {
      const id = this.#closedTags ? this.#spellings.find(span.label) : this.#spellings.add(span.label);
      if (id !== undefined) span.label = this.#firstSpellings[id] ??= span.label;
    }
    const stranger = spans.find(({ label }) => !this.#hasTags([`B-${label}`]));
    if (stranger === undefined) return spans;
    throw new InputError(`the label ${describe(stranger.label)} is not one of the model's labels`);
  }
}
