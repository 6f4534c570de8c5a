import type { Core } from '../../../bindings/core';
import type { Pacer } from '../../base/pacer';
import { innerRange, isUnknownMark, sortsOf } from '../../text/punctuation';
import { standardTags } from '../../text/schemes/chunk-tags';
import { boundTags, parseTag } from '../../text/schemes/scheme';
import type { Options, Schema } from '../contract';
import { encodeChoices } from '../shared/labels/constraints';
import { SequenceCodec } from '../shared/sequence/sequence';
import { type TokenEncoder, wordsOfTokens } from '../shared/sequence/tokens';
import type { Example } from '../types';
import { fitLetterCase, isCaselessInput, type WordsOf, withCaselessCopies } from './caseless-examples';
import { detailsOf, type TaggerDetails } from './details';
import { PunctuationSurvey } from './fit-punctuation';

/** What a new model learns of its text, besides weights. */
export interface TextRules {
  readonly fitsCase: boolean;
  readonly fitsPunctuation: boolean;
  /** Whether the mark at this position may lie inside a word, as in `O'Neil`. */
  joins(words: readonly string[], position: number): boolean;
}

/** All that tokens show of that, as they do not say where the spaces were. */
export const isHyphenOrApostrophe: TextRules['joins'] = (words, position) =>
  ['-', "'"].includes(sortsOf(words[position]).join(''));

/** A sequence of tokens, with what goes beyond templates: letter case, and punctuation outside fields. */
export class TaggerCodec extends SequenceCodec {
  readonly #known: Schema | null;
  readonly #encoder: TokenEncoder;
  readonly #details: TaggerDetails;
  #survey: PunctuationSurvey | undefined;
  #isOpen = false;
  /** The id of the one label that is outside every chunk, or −1. */
  #outside = -1;
  /** Of the input last added, if anything needs them. */
  #words: readonly string[] = [];

  constructor(
    core: Core,
    options: Options,
    schema: Schema | null,
    encoder: TokenEncoder,
    private readonly rules: TextRules,
  ) {
    super(core, options, schema, encoder);
    this.#known = schema;
    this.#encoder = encoder;
    this.#details = detailsOf(schema);
    if (schema ? this.#details.punctuation : rules.fitsPunctuation) this.#survey = new PunctuationSurvey();
  }

  get needsAllExamples(): boolean {
    return this.#known ? typeof this.#details.letterCase === 'object' : this.rules.fitsCase;
  }

  async examplesFrom(
    given: readonly Example[],
    training: Options,
    pacer: Pacer,
    wordsOf: WordsOf = wordsOfTokens,
  ): Promise<Iterable<Example>> {
    if (this.#known === null) this.#encoder.letterCase = await fitLetterCase(given, wordsOf, training, pacer);
    return withCaselessCopies(given, wordsOf, this.#encoder.letterCase);
  }

  override addInput(given: unknown): number {
    const isCopy = !this.#isOpen && isCaselessInput(given);
    const input = isCopy ? given['~caseless'] : given;
    const { caseless } = this.#encoder;
    this.#words = !isCopy && (caseless || this.#survey || this.#outside >= 0) ? wordsOfTokens(input) : [];
    this.#encoder.isCaseless = this.#isOpen ? caseless?.lacksContrast(this.#words) === true : isCopy;
    return super.addInput(input);
  }

  override addOutput(output: unknown, nodeCount: number, isRepeat = false): void {
    super.addOutput(output, nodeCount);
    if (!isRepeat) this.#survey?.add(this.#words, Array.isArray(output) ? output : []);
  }

  override close(): Schema {
    const schema = super.close();
    const { labels, resolved } = schema;
    const { letterCase } = this.#encoder;
    const punctuation =
      resolved.scheme !== 'none' &&
      this.#survey?.result(labels, standardTags(labels), this.#details.punctuation);
    const details = { ...(letterCase && { letterCase }), ...(punctuation && { punctuation }) };
    return letterCase || punctuation ? { ...schema, details } : schema;
  }

  override open(): void {
    super.open();
    this.#isOpen = true;
    this.#survey = undefined;
    if (this.#details.punctuation === undefined) return;
    const roles = boundTags(this.#known as Schema).map((tag) => parseTag(tag).role);
    if (roles.indexOf('O') === roles.lastIndexOf('O')) this.#outside = roles.indexOf('O');
  }

  /** Whether this token is punctuation that must stay out of fields. It may still lie at an edge. */
  isStray(words: readonly string[], position: number): boolean {
    const { punctuation } = this.#details;
    if (punctuation === undefined || !isUnknownMark(words[position], punctuation.inFields)) return false;
    const isWord = (at: number): boolean => at >= 0 && at < words.length && sortsOf(words[at]).length === 0;
    return !(isWord(position - 1) && isWord(position + 1) && this.rules.joins(words, position));
  }

  defaultConstraints(): number[] | undefined {
    const { punctuation } = this.#details;
    if (punctuation === undefined || this.#outside < 0) return undefined;
    const words = this.#words;
    const [start, end] = innerRange(words, punctuation);
    const choices: [number, number[]][] = [];
    for (let at = 0; at < words.length; at++)
      if (at < start || at >= end || this.isStray(words, at)) choices.push([at, [this.#outside]]);
    return choices.length === 0 ? undefined : encodeChoices(choices, [], this.#known?.hiddenStates);
  }
}
