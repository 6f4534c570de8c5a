// The predict half alone, for the kinds that classify and that read text. Nothing that it imports can train.

import type { BaseCore } from '../bindings/base-core';
import { ModelError } from '../bindings/errors';
import { PredictCore } from '../bindings/predict-core';
import { describe } from './base/values';
import { checkFrame, placeFile, versionOf } from './model/file/frame';
import { type Bytes, Predictor, type PredictorBase, requireKind, seal } from './model/predictor';
import { chainPredictor } from './structures/chain/predict';
import type { Chain } from './structures/chain/types';
import type { PredictDefinition } from './structures/contract';
import { extractorPredictor } from './structures/extractor/predict';
import type { Extractor } from './structures/extractor/types';
import { multiclassPredictor } from './structures/multiclass/predict';
import type { Multiclass } from './structures/multiclass/types';
import { multilabelPredictor } from './structures/multilabel/predict';
import type { Multilabel } from './structures/multilabel/types';
import { taggerPredictor } from './structures/tagger/predict';
import type { Tagger } from './structures/tagger/types';
import type { AnyTask, Task } from './structures/types';

export { InputError, LimitError, MaxMarginError, ModelError, type Place } from '../bindings/errors';

/** The types of each kind that this entry opens. */
export interface PredictTasks {
  chain: Chain;
  extractor: Extractor;
  multiclass: Multiclass;
  multilabel: Multilabel;
  tagger: Tagger;
}

/** A model that answers, and cannot be examined, saved or trained on. */
export type PredictModel<T extends AnyTask = Task> = PredictorBase<T> &
  Omit<T['methods'], 'attributes' | 'subStates'>;

const PREDICTORS = [
  chainPredictor,
  extractorPredictor,
  multiclassPredictor,
  multilabelPredictor,
  taggerPredictor,
];

function predictorOf(kind: unknown): PredictDefinition<BaseCore> {
  const found = PREDICTORS.find((each) => each.kind === kind);
  if (found) return found;
  const kinds = PREDICTORS.map((each) => each.kind).join(', ');
  throw new ModelError(
    `this entry opens the kinds ${kinds}, and not ${describe(kind)}; use load from 'maxmargin'`,
  );
}

/** Opens what `model.save()` gave. The kind is checked against the file, and gives the type. */
export function load<Kind extends keyof PredictTasks>(
  bytes: Bytes,
  kind: Kind,
): PredictModel<PredictTasks[Kind]>;
/** Opens a model of any of these kinds, which `model.kind` tells. */
export function load(bytes: Bytes): PredictModel;
export function load(bytes: Bytes, kind?: string): unknown {
  const file = checkFrame(bytes);
  if (versionOf(file) === 1) {
    throw new ModelError(
      "this entry opens no model file of format 1; convert it with load(bytes).save(), with load from 'maxmargin'",
    );
  }
  const core = new PredictCore();
  const header = placeFile(file, core, predictorOf);
  if (header.training.kernel !== undefined)
    throw new ModelError("this entry opens no kernel model; use load from 'maxmargin'");
  return requireKind(seal(new Predictor(header, { core }, () => new PredictCore())), kind);
}
