import type { Core } from '../../../bindings/core';
import { InputError, optionError } from '../../../bindings/errors';
import type { Pacer } from '../../base/pacer';
import { describe, isRecord } from '../../base/values';
import { extractorTemplates } from '../../text/built-in-templates';
import { normalForm } from '../../text/normal-form';
import { innerRange } from '../../text/punctuation';
import { chunksOf, type Span } from '../../text/schemes/scheme';
import { distinctLabels, Spellings } from '../../text/spellings';
import { type TextForm, textFormOf } from '../../text/text-form';
import { checkText, splitText, type TextToken, type Tokenizer } from '../../text/tokenize';
import type {
  Connectivity,
  CostRange,
  HeldOut,
  Inspector,
  Options,
  Schema,
  TrainingCodec,
} from '../contract';
import { TokenEncoder } from '../shared/sequence/tokens';
import { isCaselessInput } from '../tagger/caseless-examples';
import { TaggerCodec } from '../tagger/codec';
import { detailsOf } from '../tagger/details';
import type { Example } from '../types';
import { checkSpans, placeSpans, refuseCuts, tagsOfText } from './text-spans';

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

/** A mark with no space on either side, unless it is of a script that has no spaces anyway. */
const joins = (tokens: readonly TextToken[], at: number, text: string): boolean =>
  /^[!-~‘’‐–]$/.test(normalForm(tokens[at].text)) &&
  !/\s/.test(normalForm(text.slice(tokens[at - 1].end, tokens[at + 1].start)));

/** Turns a text and its spans into a tagger's tokens and BIO labels, and back. */
export class ExtractorCodec implements TrainingCodec {
  readonly hasSpans = true;
  readonly #tagger: TaggerCodec;
  /** The labels of spans. The tagger knows each by the spelling that it first came in. */
  readonly #spellings: Spellings;
  readonly #firstSpellings: string[];
  readonly #tokenizer: Tokenizer;
  readonly #form: TextForm;
  /** `null` in training without declared labels, which takes new ones even if it goes on from a model. */
  #closedTags: Set<string> | null;
  /** The input last added. */
  #text = '';
  #allTokens: readonly TextToken[] = [];
  /** Those that the tagger sees, and their positions among all if some are left out. */
  #tokens: readonly TextToken[] = [];
  #positions: readonly number[] | undefined;
  #isOpen = false;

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
    this.#tagger = new TaggerCodec(
      core,
      { ...scheme, labels },
      inner,
      new TokenEncoder(core, templates, inner),
      {
        fitsCase: options.templates === undefined,
        fitsPunctuation: true,
        joins: (_, at) => joins(this.#tokens, at, this.#text),
      },
    );
    this.#tokenizer = options.tokenizer as Tokenizer;
    this.#form = textFormOf(schema);
  }

  get needsAllExamples(): boolean {
    return this.#tagger.needsAllExamples;
  }

  examplesFrom(given: readonly Example[], training: Options, pacer: Pacer): Promise<Iterable<Example>> {
    return this.#tagger.examplesFrom(given, training, pacer, (input) =>
      typeof input === 'string' ? splitText(input, this.#tokenizer, this.#form).map(({ text }) => text) : [],
    );
  }

  addInput(input: unknown): number {
    const isCopy = !this.#isOpen && isCaselessInput(input);
    this.#text = checkText(isCopy ? input['~caseless'] : input);
    this.#tokens = this.#allTokens = splitText(this.#text, this.#tokenizer, this.#form);
    this.#positions = this.#isOpen ? this.#keptPositions() : undefined;
    if (this.#positions) this.#tokens = this.#positions.map((at) => this.#allTokens[at]);
    const columns = columnsOf(this.#text, this.#tokens, this.#form);
    return this.#tagger.addInput(isCopy ? { '~caseless': columns } : columns);
  }

  positionOf(node: number): number {
    return this.#positions?.[node] ?? node;
  }

  defaultConstraints(): number[] | undefined {
    return this.#tagger.defaultConstraints();
  }

  addOutput(output: unknown, nodeCount: number, isRepeat?: boolean): void {
    const spans = this.#checkSpans(output);
    refuseCuts(this.#text, this.#allTokens, spans, this.#tokenizer);
    const tags = tagsOfText(this.#tokens, spans);
    if (!this.#canGive(spans, tags)) {
      throw new InputError(
        'the model cannot give this output: it saw no such span of several tokens, no such punctuation in a span, or no text outside spans',
      );
    }
    this.#tagger.addOutput(tags, nodeCount, isRepeat);
  }

  close(): Schema {
    const { labels: tags, columns: _, tags: __, resolved, ...rest } = this.#tagger.close();
    const spell = (label: string): string => this.#spellings.labels[this.#spellings.add(label)];
    const labels = tags.map((tag) => (tag === 'O' ? tag : tag.slice(0, 2) + spell(tag.slice(2))));
    return { labels, ...rest, resolved: { tokenizer: this.#tokenizer, templates: resolved.templates } };
  }

  open(): void {
    this.#tagger.open();
    this.#isOpen = true;
    this.#closedTags = new Set(this.schema?.labels);
  }

  /** Costs name the labels of spans, and `O` for the text outside them. */
  mistakeCosts(costs: Options): number[] {
    return this.#tagger.mistakeCosts(costs, (tag) => (tag === 'O' ? tag : tag.slice(2)));
  }

  sendTargets(): CostRange | undefined {
    return this.#tagger.sendTargets();
  }

  connectivity(): Connectivity {
    return this.#tagger.connectivity();
  }

  decode(encoded: Int32Array): unknown {
    return chunksOf(this.#tagger.decode(encoded)).map((chunk) => {
      const [{ start }, { end }] = [this.#tokens[chunk.start], this.#tokens[chunk.end - 1]];
      return { start, end, label: chunk.label, text: this.#text.slice(start, end) };
    });
  }

  explain(inspector: Inspector): unknown[] {
    return this.#tagger.explain(inspector).map((each) => ({
      ...each,
      position: this.positionOf(each.position),
      ...(each.neighbour !== undefined && { neighbour: this.positionOf(each.neighbour) }),
    }));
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
    const spans = this.#checkSpans(known);
    const tags = tagsOfText(this.#tokens, spans);
    return this.#canGive(spans, tags) ? this.#tagger.encodeKnown(tags, nodeCount) : [];
  }

  encodeHeldOut(output: unknown, nodeCount: number): HeldOut {
    return this.#tagger.encodeHeldOut(
      tagsOfText(this.#tokens, checkSpans(this.#text, output, this.#form)),
      nodeCount,
    );
  }

  /**
   * Leaves out opening and closing marks that the model does not know, so the rest reads as in training. Other stray
   * marks get the tag `O` or, if there is none, are left out too. Gives nothing if all tokens are kept.
   */
  #keptPositions(): number[] | undefined {
    const { punctuation } = detailsOf(this.schema);
    if (punctuation === undefined) return undefined;
    const words = this.#allTokens.map(({ text }) => text);
    const [start, end] = innerRange(words, punctuation);
    const hasOutside = this.#hasTags(['O']);
    if (hasOutside && end - start === words.length) return undefined;
    return [...words.keys()].slice(start, end).filter((at) => hasOutside || !this.#tagger.isStray(words, at));
  }

  #canGive(spans: readonly Span[], tags: readonly string[]): boolean {
    return this.#hasTags(tags) && (tags.length > 0 || spans.length === 0);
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
