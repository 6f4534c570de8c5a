import type { Core } from '../../../bindings/core';
import { isPinned } from '../../inference/shared/choices';
import type { Definition, Evaluator, HeldOut, Inspector, Options, Schema, TrainingCodec } from '../contract';
import { explainLabels } from '../shared/labels/explain-labels';
import { UNLABELLED } from '../shared/labels/knowledge';
import { LabelSet } from '../shared/labels/label-set';
import { checkChoice } from '../shared/labels/labels';
import { share, Tally } from '../shared/labels/measures';
import { MAX_LABELS } from '../shared/one-site';
import { createTextFitter, type TextFitter } from '../shared/prose/text-fitter';
import { resourceOptions } from '../shared/resources/fit';
import type { Contribution, Evaluation } from '../types';
import { MulticlassCodec, multiclassPredictor } from './predict';

class MulticlassTrainingCodec extends MulticlassCodec implements TrainingCodec {
  declare protected readonly labels: LabelSet;
  readonly targets: LabelSet;
  declare readonly prose: TextFitter;
  readonly sparseRows: TrainingCodec['sparseRows'];

  constructor(core: Core, options: Options, schema: Schema | null) {
    super(
      core,
      options,
      schema,
      new LabelSet(options, schema, MAX_LABELS),
      createTextFitter(core, options, schema),
    );
    this.targets = this.labels;
    if (schema === null && options.text === undefined)
      this.sparseRows = { hasConstant: options.bias === true, hasPairs: false };
  }

  addOutput(output: unknown): void {
    this.labels.addTruth([output === UNLABELLED ? null : output], false);
  }

  close(): Schema {
    this.labels.close();
    this.open();
    return { labels: this.labels.labels, dense: this.features[0].dense ?? [], resolved: {} };
  }

  explain(inspector: Inspector): Contribution[] {
    return explainLabels(inspector, this.labels.states, () => [{ table: 0, site: 0, first: 0, step: 1 }]);
  }

  encodeHeldOut(output: unknown): HeldOut {
    return this.labels.holdOut([checkChoice(output)]);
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
  ...multiclassPredictor,
  options: { ...multiclassPredictor.options, ...resourceOptions },
  createCodec: (core, options, schema) => new MulticlassTrainingCodec(core, options, schema),
  createEvaluator,
  classesOf: (output) => [output],
};
