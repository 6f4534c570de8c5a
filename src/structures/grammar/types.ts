import type { Attribute, Bracket, Evaluation, Queries, Source, Task, Token } from '../types';

/** A tree as an example gives it. The strings are the words of the input, in order. */
export interface GivenTree {
  /** The label of this node. */
  readonly label: string;
  /** The nodes and words below it, from left to right. There is at least one. */
  readonly children: readonly (GivenTree | string)[];
}

/** A tree as a model predicts it. */
export interface Tree<Label extends string = string> {
  /** The label of this node. */
  label: Label;
  /** The nodes and words below it, from left to right. */
  children: (Tree<Label> | string)[];
  /** On the root alone, if the grammar cannot derive the sentence: its children are the pieces that it can. */
  fallback?: true;
}

/** One record of a grammar's `marginals`. */
export interface BracketProbability<Label extends string = string> {
  /** The first word, from 0. */
  start: number;
  /** One past the last word. */
  end: number;
  /** The label over those words. */
  label: Label;
  /** The probability that the tree has this constituent. */
  probability: number;
}

/** What one attribute adds to the score of a constituent of the predicted tree. */
export interface BracketContribution<Label extends string = string> extends Source {
  /** The constituent's first word, from 0. */
  start: number;
  /** One past its last word. */
  end: number;
  /** `null` for a rule that puts a bare word into the constituent above it. */
  label: Label | null;
  /**
   * Whose attribute it is: that of the constituent's first word, its last word, the first word of a later child,
   * or the span as a whole. For a `'rule'`, the attribute is the rule.
   */
  role: 'start' | 'end' | 'split' | 'span' | 'rule';
  /** The word that has the attribute. Absent for a span or a rule. */
  position?: number;
  /** The attribute's value in the input. */
  value: number;
  /** `value` times the weight. */
  contribution: number;
}

/** `precision`, `recall`, `f1` and `perLabel` count labelled brackets; `accuracy`, words under the right label. */
export interface TreeEvaluation extends Evaluation {
  /** What `precision`, `recall`, `f1` and `perLabel` count. */
  unit: 'bracket';
  /** The words that `accuracy` counts. */
  tokens: number;
  /** The share of sentences with all of their brackets and no others. */
  exactMatch: number;
  /** How many sentences the grammar could not derive. */
  fallbacks: number;
}

/** The options of `grammar`. */
export interface GrammarOptions<Label extends string = string> {
  /** The labels of all nodes, tags included, in order. The default is those of the training data, sorted. */
  readonly labels?: readonly Label[];
  /** The attributes of each word, as the `U` templates of `tagger()`. The default is a built-in set. */
  readonly templates?: string;
  /** Training passes over sentences of more words than this. Without it, one past the limit of 400 is an error. */
  readonly skipLongerThan?: number;
}

/** The types of `grammar()`, as in `Model<Grammar>`. */
export interface Grammar<Label extends string = string> extends Task {
  kind: 'grammar';
  label: Label;
  input: readonly Token[];
  output: GivenTree;
  prediction: Tree<Label>;
  /** `required` lists brackets that the tree must have. `allowed` is the same under the name that an example has. */
  constraints: { readonly required?: readonly Bracket[]; readonly allowed?: readonly Bracket[] };
  evaluation: TreeEvaluation;
  /** What `explain` lists. */
  explanation: BracketContribution<Label>;
  methods: Queries<Grammar<Label>, BracketProbability<Label>[], GivenTree | Bracket | readonly Bracket[]> & {
    /** The named attributes that the words produce, whether or not the model has weights for them. */
    attributes(input: readonly Token[]): Attribute[];
    /** How many columns each token must have. */
    readonly columns: number;
  };
}
