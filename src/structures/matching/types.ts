import type { ItemId, MatchingConstraints } from '../../inference/matching/pairs';
import type { Attribute, Evaluation, Features, Scored, Source, Task } from '../types';

/** The options of `matching`. */
export interface MatchingOptions {
  /** What training does with a true pair that is not a candidate. The default is `'error'`. */
  readonly missingPairs?: 'error' | 'skip';
  /** Gives every pair a constant attribute, whose weight is the threshold for a match. The default is true. */
  readonly bias?: boolean;
}

/** The pairs that a matching chooses from. */
export interface MatchingInput {
  /** The candidates, each once, as `[left, right, features]`. */
  readonly pairs: readonly (readonly (ItemId | Features)[])[];
}

/** What a model makes of one candidate. */
export interface PairScore<Left extends ItemId = ItemId, Right extends ItemId = Left> {
  /** The index of the candidate in `pairs`. */
  position: number;
  /** The id of its left item. */
  left: Left;
  /** The id of its right item. */
  right: Right;
  /** What the pair adds to a matching. Above 0, it is chosen unless rivals for its items are worth more. */
  score: number;
  /** Whether the predicted matching has it. */
  chosen: boolean;
  /** What each attribute adds to the score, largest first. */
  contributions: (Source & { value: number; contribution: number })[];
}

/**
 * An optional pair counts towards `precision` if it is predicted, and never towards `recall`. `f1` is 1 less the
 * alignment error rate, and `accuracy` the share of the other pairs that were rightly taken or left.
 */
export interface MatchingEvaluation extends Evaluation {
  /** What `precision`, `recall`, `f1` and `perLabel` count. */
  unit: 'pair';
  /** How many of the true pairs that were missed were not candidates. */
  missingPairs: number;
}

/** The types of `matching()`, as in `Model<Matching>`. */
export interface Matching<Left extends ItemId = ItemId, Right extends ItemId = Left> extends Task {
  kind: 'matching';
  label: 'match';
  input: MatchingInput;
  /** `[left, right]`, or `[left, right, 'optional']` for a pair that is neither needed nor wrong. */
  output: readonly (readonly ItemId[])[];
  prediction: [left: Left, right: Right][];
  constraints: MatchingConstraints;
  evaluation: MatchingEvaluation;
  /** What `explain` lists. */
  explanation: PairScore<Left, Right>;
  methods: {
    /** The `n` matchings with the highest scores, best first, or all if there are fewer. */
    nBest(
      input: MatchingInput,
      n: number,
      constraints?: MatchingConstraints,
    ): Scored<[left: Left, right: Right][]>[];
    /** The named attributes of each candidate, whether or not the model has weights for them. */
    attributes(input: MatchingInput): Attribute[];
  };
}
