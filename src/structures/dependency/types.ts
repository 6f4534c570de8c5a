import type { HeadChoice, TreeConstraints } from '../../inference/trees/heads';
import type { Choice, Evaluation, Queries, Source, Task, Token } from '../types';

/** The options of `dependencyTree`. */
export interface DependencyTreeOptions<Label extends string = string, Order extends 1 | 2 = 1 | 2> {
  /** Allows only trees whose arcs do not cross. The default is false. */
  readonly projective?: boolean;
  /** 1, the default, scores each arc alone; 2 also scores siblings and grandparents. */
  readonly order?: Order;
  /** The relations, in order. The default is those of the training data, sorted. */
  readonly labels?: readonly Label[];
}

/** As in CoNLL-U, words count from 1 and head 0 is the root. */
export interface Dependencies<Label extends string = string> {
  /** The head of each word. */
  heads: number[];
  /** The relation of each word to its head. Absent if the model was trained without. */
  labels?: Label[];
}

/** What `marginals` returns for a dependency tree. */
export interface DependencyMarginals<Label extends string = string> {
  /** For each word, the probability of each head from 0 on. */
  heads: number[][];
  /** For each word, the probability of each relation. Absent if the model has none. */
  labels?: Record<Label, number>[];
}

/** `accuracy`, `precision`, `recall` and `f1` all equal `las`. `perLabel` counts relations on the right head. */
export interface DependencyEvaluation extends Evaluation {
  /** The words whose head is known. */
  tokens: number;
  /** The share of words with the right head, punctuation included. */
  uas: number;
  /** The share with the right head and relation, of those with both known. Without relations it equals `uas`. */
  las: number;
  /** The share of sentences without a mistake. */
  sequenceAccuracy: number;
  /** The same as `sequenceAccuracy`, under the name that grammars and sets of labels have. */
  exactMatch: number;
}

/** What one attribute adds to the score of a predicted arc. All of them add up to the tree's score. */
export interface ArcContribution<Label extends string = string> extends Source {
  /** The index of the dependent, from 0. */
  position: number;
  /** Its head: 0 for the root, or a word from 1. */
  head: number;
  /** The arc's relation, if the attribute is weighed for that. Absent if it is weighed for the arc as such. */
  label?: Label;
  /** The attribute's value in the input. */
  value: number;
  /** `value` times the weight. */
  contribution: number;
}

/** The part of a tree whose probability is asked for. */
interface Known {
  /** A choice of head for each word. */
  readonly heads?: readonly HeadChoice[];
  /** A choice of relation for each word. */
  readonly labels?: readonly Choice[];
}

/** The types of `dependencyTree()`, as in `Model<DependencyTree>`. */
export interface DependencyTree<Label extends string = string, Order extends 1 | 2 = 1> extends Task {
  kind: 'dependencyTree';
  label: Label;
  /** What `weights` calls an arc as such, of any length and of each class of length. */
  states: 'arc' | 'arc 1' | 'arc 2-4' | 'arc 5+';
  input: readonly Token[];
  output: { readonly heads: readonly number[]; readonly labels?: readonly string[] };
  /** An output that is known only in part. */
  partial: { readonly heads: readonly HeadChoice[]; readonly labels?: readonly Choice[] };
  prediction: Dependencies<Label>;
  constraints: TreeConstraints;
  evaluation: DependencyEvaluation;
  /** What `explain` lists. */
  explanation: ArcContribution<Label>;
  methods: ([Order] extends [1]
    ? Queries<DependencyTree<Label>, DependencyMarginals<Label>, Known>
    : unknown) & {
    /** How many columns each token must have. */
    readonly columns: number;
  };
}
