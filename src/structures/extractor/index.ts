import type { Span } from '../../text/schemes/scheme';
import { parseTemplates, templatesOption } from '../../text/templates';
import { textFormOf } from '../../text/text-form';
import { splitText, type TokenizeOptions, type Tokenizer, tokenizerOption } from '../../text/tokenize';
import type { Definition, Evaluator, Schema } from '../contract';
import { labelsOption } from '../shared/labels/labels';
import { share, Tally } from '../shared/labels/measures';
import { sequenceTables } from '../shared/sequence/sequence';
import { createStructure } from '../structure';
import { checkDetails } from '../tagger/details';
import type { Attribute, Contribution, Queries, SequenceEvaluation, Structure, Task } from '../types';
import { ExtractorCodec, spanLabelsOf, tagsOfLabels } from './codec';
import { checkSpans, tagsOfText } from './text-spans';

/** The options of `extractor`. */
export interface ExtractorOptions<Label extends string = string> extends TokenizeOptions {
  /** The labels of spans, in order. The default is those of the training data, sorted. */
  readonly labels?: readonly Label[];
  /**
   * Templates as for `tagger`. Column 0 is the token, and column 1 the white space before it: `none`, `space`,
   * `tab` or `line`. The default is a built-in set that knows no language.
   */
  readonly templates?: string;
}

/** A predicted span, in UTF-16 offsets. */
export interface TextSpan<Label extends string = string> extends Span {
  label: Label;
  /** The input's `slice(start, end)`. */
  text: string;
}

/** A span as a user gives it. If it has `text`, its offsets are checked against that. */
type GivenSpan = Readonly<Span> & { readonly text?: string };

/** The types of `extractor()`, as in `Model<Extractor>`. */
export interface Extractor<Label extends string = string> extends Task {
  kind: 'extractor';
  label: Label;
  /** `weights` and `explain` speak of the tags of tokens, such as `B-PER`. */
  states: string;
  /** What `explain` lists. */
  explanation: Contribution;
  input: string;
  output: readonly GivenSpan[];
  prediction: TextSpan<Label>[];
  constraints: undefined;
  evaluation: SequenceEvaluation;
  methods: Pick<Queries<Extractor<Label>, never, never>, 'temperature' | 'nBest'> & {
    /**
     * The probability that the output has this span or, for a list, these spans and no others. The model needs
     * a `temperature`.
     */
    probability(input: string, known: GivenSpan | readonly GivenSpan[]): number;
    /** The named attributes that each token produces, whether or not the model has weights for them. */
    attributes(input: string): Attribute[];
  };
}

function createEvaluator(schema: Schema): Evaluator {
  const form = textFormOf(schema);
  const tally = new Tally();
  let [examples, rightExamples, tokenCount, rightTokens] = [0, 0, 0, 0];
  return {
    add(output: unknown, prediction: unknown, _allowed: unknown, input: unknown): void {
      const text = input as string;
      const [truth, guess] = [checkSpans(text, output, form), prediction as Span[]];
      const tokens = splitText(text, schema.resolved.tokenizer as Tokenizer, form);
      const guessedTags = tagsOfText(tokens, guess);
      const right = tagsOfText(tokens, truth).filter((tag, at) => tag === guessedTags[at]).length;
      examples++;
      tokenCount += tokens.length;
      rightTokens += right;
      if (right === tokens.length) rightExamples++;
      tally.addSpans(truth, guess);
    },
    result: (): SequenceEvaluation => ({
      examples,
      tokens: tokenCount,
      accuracy: share(rightTokens, tokenCount),
      sequenceAccuracy: share(rightExamples, examples),
      exactMatch: share(rightExamples, examples),

      unit: 'chunk',
      ...tally.result(),
    }),
  };
}

export const extractorDefinition: Definition = {
  kind: 'extractor',
  options: { labels: labelsOption, tokenizer: tokenizerOption, templates: templatesOption },
  tables: sequenceTables,
  checkDetails,
  createCodec: (core, options, schema) => new ExtractorCodec(core, options, schema),
  createEvaluator,
  labelsOf: spanLabelsOf,
  schemaLabelsOf: tagsOfLabels,
  lacks: () => ({
    decodeMarginals: "the library's probability(text, span) gives the confidence of a span",
  }),
};

/** Labelled spans of a string, in UTF-16 offsets: a tagger that does its own tokenizing. */
export function extractor<const Label extends string = string>(
  options: ExtractorOptions<Label> = {},
): Structure<Extractor<Label>> {
  const structure = createStructure<Extractor<Label>>(extractorDefinition, options);
  if (options.templates !== undefined) parseTemplates(options.templates);
  return structure;
}
