import type { BaseCore } from '../../../bindings/base-core';
import { type Choices, labelsOption } from '../../inference/shared/choices';
import { innerRange, isUnknownMark, type KnownPunctuation, sortsOf } from '../../text/punctuation';
import { boundTags, parseTag, schemeOption } from '../../text/schemes/scheme';
import { templatesOption } from '../../text/templates';
import type { PredictDefinition, Schema } from '../contract';
import { SequenceCodec, sequenceTables } from '../shared/sequence/predict';
import { TokenEncoder, wordsOfTokens } from '../shared/sequence/tokens';
import { checkDetails, detailsOf, sectionsOf } from './details';

const isWord = (words: readonly string[], at: number): boolean =>
  at >= 0 && at < words.length && sortsOf(words[at]).length === 0;

/** Tokens, with what goes beyond templates: letter case, and punctuation outside fields. */
export class TaggerEncoder extends TokenEncoder {
  /** Set in training, where the caseless weights get copies of the inputs. In prediction the words decide. */
  isCopy: boolean | undefined;
  /** Whether the mark at this position may lie inside a word, as in `O'Neil`. Tokens do not say where spaces were. */
  joins = (words: readonly string[], position: number): boolean =>
    ['-', "'"].includes(sortsOf(words[position]).join(''));
  readonly #punctuation: KnownPunctuation | undefined;
  /** The id of the one label that is outside every chunk, or −1. */
  readonly #outside: number = -1;
  /** Of the input last added, if anything needs them. */
  #words: readonly string[] = [];

  constructor(
    core: BaseCore,
    templates: string | undefined,
    schema: Schema | null,
    defaults?: (columnCount: number) => string,
  ) {
    super(core, templates, schema, defaults);
    this.#punctuation = detailsOf(schema).punctuation;
    const roles = schema && this.#punctuation ? boundTags(schema).map((tag) => parseTag(tag).role) : [];
    if (roles.indexOf('O') === roles.lastIndexOf('O')) this.#outside = roles.indexOf('O');
  }

  override add(tokens: readonly unknown[]): void {
    const { caseless, isCopy } = this;
    this.#words = isCopy === undefined && (caseless || this.#outside >= 0) ? wordsOfTokens(tokens) : [];
    this.isCaseless = isCopy ?? caseless?.lacksContrast(this.#words) === true;
    if (tokens.length > 0) super.add(tokens);
  }

  /** Whether this token is punctuation that must stay out of fields. It may still lie at an edge. */
  isStray(words: readonly string[], position: number): boolean {
    if (!this.#punctuation || !isUnknownMark(words[position], this.#punctuation.inFields)) return false;
    return !(isWord(words, position - 1) && isWord(words, position + 1) && this.joins(words, position));
  }

  defaultChoices(): Choices {
    if (!this.#punctuation || this.#outside < 0) return [];
    const words = this.#words;
    const { start, end } = innerRange(words.length, (at) => words[at], this.#punctuation);
    const choices: [number, number[]][] = [];
    for (let at = 0; at < words.length; at++)
      if (at < start || at >= end || this.isStray(words, at)) choices.push([at, [this.#outside]]);
    return choices;
  }
}

export const taggerCodec = (core: BaseCore, schema: Schema): SequenceCodec<TaggerEncoder> =>
  new SequenceCodec(core, schema, new TaggerEncoder(core, undefined, schema));

export const taggerPredictor: PredictDefinition<BaseCore> = {
  kind: 'tagger',
  options: { labels: labelsOption, scheme: schemeOption, templates: templatesOption },
  tables: sequenceTables,
  latent: ['partial', 'hiddenStates'],
  checkDetails,
  sectionsOf,
  createCodec: (core, _, schema) => taggerCodec(core, schema),
};
