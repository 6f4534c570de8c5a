import type { Core } from '../../bindings/core';
import { STRUCTURES } from '../../bindings/exports';
import type { Codec, Definition, Evaluator, Options, Schema } from './definition';
import { biasOption, FeatureWriter } from './features';
import { checkLabel, LabelSet, labelsOption } from './labels';
import { share, Tally } from './measures';
import { checkOptions } from './option-specs';
import type { Attribute, Evaluation, Features, Structure, Task } from './types';
import { deepFreeze } from './values';

const MAX_LABELS = 100_000;

export interface MulticlassOptions<Label extends string = string> {
  /** The labels, in order. The default is those of the training data, sorted. */
  readonly labels?: readonly Label[];
  /** Gives every input a constant attribute. The default is true. */
  readonly bias?: boolean;
}

export interface Multiclass<Label extends string = string> extends Task {
  kind: 'multiclass';
  label: Label;
  input: Features;
  output: string;
  prediction: Label;
  methods: {
    /** The named attributes that an input produces, whether or not the model has weights for them. */
    attributes(input: Features): Attribute[];
  };
}

class MulticlassCodec implements Codec {
  readonly #labels: LabelSet;
  readonly #features: FeatureWriter;

  constructor(
    private readonly core: Core,
    options: Options,
    schema: Schema | null,
  ) {
    const declared = options.labels as string[] | undefined;
    this.#labels = new LabelSet(schema?.labels ?? declared ?? [], declared !== undefined, MAX_LABELS);
    this.#features = new FeatureWriter(core, 0, options.bias as boolean, schema?.dense ?? null);
  }

  addInput(input: unknown): number {
    this.#features.write(input);
    this.core.send().addSites(0, 1);
    return 1;
  }

  addOutput(output: unknown): void {
    const label = checkLabel(output);
    this.#labels.idOf(label);
    this.#labels.addTruth([label]);
  }

  close(): Schema {
    this.open();
    return { labels: this.#labels.labels, dense: this.#features.dense ?? [], resolved: {} };
  }

  open(): void {
    this.#labels.close();
    this.core.call.setStructure(STRUCTURES.indexOf('multiclass'), this.#labels.labels.length);
  }

  sendTargets(costs?: unknown): void {
    this.#labels.sendTargets(this.core, costs);
  }

  decode(encoded: Int32Array): string {
    return this.#labels.labels[encoded[0]];
  }
}

function createEvaluator(): Evaluator {
  const tally = new Tally();
  let [examples, right] = [0, 0];
  return {
    add(truth: unknown, prediction: unknown): void {
      tally.addPair(checkLabel(truth), prediction as string);
      examples++;
      if (truth === prediction) right++;
    },
    result: (): Evaluation => ({ examples, accuracy: share(right, examples), ...tally.result() }),
  };
}

export const multiclassDefinition: Definition = {
  options: { labels: labelsOption, bias: biasOption },
  tableCount: 1,
  createCodec: (core, options, schema) => new MulticlassCodec(core, options, schema),
  createEvaluator,
};

/** One label for each input. The hinge makes it a multiclass SVM, and the log loss logistic regression. */
export function multiclass<const Label extends string = string>(
  options: MulticlassOptions<Label> = {},
): Structure<Multiclass<Label>> {
  return deepFreeze({ kind: 'multiclass', options: checkOptions(options, multiclassDefinition.options) });
}
