import type { Core } from '../../../bindings/core';
import type { Pacer } from '../../base/pacer';
import type {
  CostRange,
  Definition,
  Evaluator,
  HeldOut,
  Inspector,
  Known,
  Options,
  Schema,
  TrainingCodec,
} from '../contract';
import { biasOption } from '../shared/features/reader';
import { FeatureWriter } from '../shared/features/writer';
import { checkKeys, encodeChoices, idsFrom, isPinned, readChoice } from '../shared/labels/constraints';
import { explainLabels } from '../shared/labels/explain-labels';
import { UNLABELLED } from '../shared/labels/knowledge';
import { LabelSet } from '../shared/labels/label-set';
import { checkChoice, checkLabel, labelsOption } from '../shared/labels/labels';
import { labelRecords } from '../shared/labels/marginals';
import { share, Tally } from '../shared/labels/measures';
import { createTextReader, type TextReader, textOption } from '../shared/prose';
import { createStructure } from '../structure';
import type {
  Attribute,
  Choice,
  Contribution,
  Evaluation,
  Features,
  OrIndex,
  Queries,
  Structure,
  Task,
} from '../types';

const MAX_LABELS = 100_000;

/** The options of `multiclass()`. */
export interface MulticlassOptions<Label extends string = string> {
  /** The labels, in order. The default is those of the training data, sorted. */
  readonly labels?: readonly Label[];
  /** Gives every input a constant attribute. The default is true. */
  readonly bias?: boolean;
  /**
   * The fields of an input that are prose, to be read by their words and not as categories. By default they are found
   * from the training data; `[]` says that there are none.
   */
  readonly text?: readonly string[];
}

/** The types that go with `multiclass()`, as in `Model<Multiclass>`. */
export interface Multiclass<Label extends string = string> extends Task {
  kind: 'multiclass';
  label: Label;
  input: Features | string;
  output: string;
  /** An output that is known only in part. */
  partial: Choice;
  prediction: Label;
  constraints: { readonly allowed?: Choice };
  methods: Queries<Multiclass<Label>, Record<Label, number>, Choice> & {
    /** The named attributes that an input produces, whether or not the model has weights for them. */
    attributes(input: Features | string): Attribute[];
    /** Which sub-state of the predicted label scores best, from 0. Without `hiddenStates` there is one. */
    subStates(input: Features | string, constraints?: OrIndex<{ readonly allowed?: Choice }>): number;
  };
}

class MulticlassCodec implements TrainingCodec {
  readonly #labels: LabelSet;
  readonly #features: FeatureWriter;
  readonly #text: TextReader;

  constructor(
    private readonly core: Core,
    options: Options,
    schema: Schema | null,
  ) {
    this.#labels = LabelSet.of(options, schema, MAX_LABELS);
    this.#features = new FeatureWriter(core, 0, options.bias as boolean, schema?.dense ?? null);
    this.#text = createTextReader(core, options, schema);
  }

  get features(): readonly FeatureWriter[] {
    return [this.#features];
  }

  addInput(input: unknown): number {
    this.#features.write(this.#text.take(input));
    this.core.send().addSites(0, 1);
    this.#text.add();
    return 1;
  }

  addOutput(output: unknown): void {
    this.#labels.addTruth([output === UNLABELLED ? null : output], false);
  }

  knowledge(): Iterable<Known> {
    return this.#labels.knowledge(false);
  }

  close(): Schema {
    this.open();
    return { labels: this.#labels.labels, dense: this.#features.dense ?? [], resolved: {} };
  }

  fitText(schema: Schema, weights: readonly number[], pacer: Pacer): Promise<Schema> {
    return this.#text.fit(schema, weights, pacer);
  }

  open(): void {
    this.#labels.close();
    this.core.call.setMulticlass(this.#labels.states.length);
  }

  mistakeCosts(costs: Options): number[] {
    return this.#labels.mistakeCosts(costs);
  }

  sendTargets(): CostRange | undefined {
    return this.#labels.sendTargets(this.core);
  }

  decode(encoded: Int32Array): string {
    return this.#labels.states[encoded[0]];
  }

  explain(inspector: Inspector): Contribution[] {
    return explainLabels(inspector, this.#labels.states, () => [{ table: 0, site: 0, first: 0, step: 1 }]);
  }

  decodeMarginals(marginals: Float32Array): Record<string, number> {
    return labelRecords(marginals, 1, this.#labels.labels, this.#labels.perLabel)[0];
  }

  encodeConstraints(constraints: unknown): number[] {
    return this.encodeKnown(checkKeys(constraints, ['allowed'], 'the constraints').allowed ?? null)[0];
  }

  encodeKnown(known: unknown): number[][] {
    // Unlike null, a missing argument is a mistake.
    if (known === undefined) checkLabel(known);
    return [encodeChoices(readChoice(known, idsFrom(this.#labels)), [], this.#labels.perLabel)];
  }

  encodeHeldOut(output: unknown): HeldOut {
    const id = this.#labels.labels.indexOf(checkChoice(output) as string);
    return {
      words: encodeChoices(id < 0 ? [] : [[0, [id]]], [], this.#labels.perLabel),
      knownCount: Number(id >= 0),
    };
  }
}

function createEvaluator(): Evaluator {
  const tally = new Tally();
  let [examples, scored, right] = [0, 0, 0];
  return {
    add(truth: unknown, prediction: unknown, allowed?: unknown): void {
      const choice = checkChoice(truth);
      examples++;
      if (choice === null || isPinned(allowed)) return;
      scored++;
      if (tally.addChoice(choice, prediction as string)) right++;
    },
    result: (): Evaluation => ({ examples, accuracy: share(right, scored), ...tally.result() }),
  };
}

export const multiclassDefinition: Definition = {
  kind: 'multiclass',
  options: { labels: labelsOption, bias: biasOption, text: textOption },
  tables: (options, { labels, dense }) => [{ labels, dense, hasConstant: options.bias === true }],
  latent: ['partial', 'hiddenStates'],
  createCodec: (core, options, schema) => new MulticlassCodec(core, options, schema),
  createEvaluator,
};

/** One label for each input. The default is a smoothed SVM, and the learner `'crf'` makes it logistic regression. */
export function multiclass<const Label extends string = string>(
  options: MulticlassOptions<Label> = {},
): Structure<Multiclass<Label>> {
  return createStructure(multiclassDefinition, options);
}
