import type { Span } from '../../text/schemes/scheme';
import type { TokenizeOptions } from '../../text/tokenize';
import type { Attribute, Contribution, Queries, SequenceEvaluation, Task } from '../types';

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
