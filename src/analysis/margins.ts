// Measures of a model's doubt: how far its best output for an input leads the second best, and the entropy.

import { InputError, optionError } from '../../bindings/errors';
import { requireOutput } from '../inference/shared/answers';
import type { Inspector } from '../structures/contract';
import type { Tree } from '../structures/grammar/types';
import { NODE_TABLE } from '../structures/shared/sequence/predict';
import { obstacleTo, requireAbility } from '../structures/structure';
import { TrainedModel } from './model';

export type Measure = (input: unknown) => number;

/** Whether a grammar could not derive the sentence of this prediction. */
export const isFallback = (output: unknown): boolean => (output as Tree).fallback === true;

/** The second best set differs in some label, so it is the best of those that are forced to. */
function setMargin(model: TrainedModel): Measure {
  const { labels } = model;
  return (input) =>
    TrainedModel.sessionOf(model)((session) => {
      const score = session.findBest(input);
      const best = new Set(session.codec.decode(session.core.ints()) as string[]);
      return labels.reduce((least, label) => {
        const others = (): string[] => labels.filter((other) => other !== label);
        session.rescore(1, best.has(label) ? { allowed: others() } : { required: label });
        return Math.min(least, Math.max(0, score - session.core.call.decode()));
      }, Infinity);
    });
}

export function margin(model: TrainedModel): Measure {
  const { structure } = TrainedModel.headerOf(model);
  if (structure.kind === 'multilabel' && obstacleTo(structure, 'nBest')) return setMargin(model);
  requireAbility(structure, 'nBest', 'uncertain by margin');
  return (input) => {
    const [best, second] = model.nBest(input, 2);
    if (isFallback(best.output)) return 0;
    return second === undefined ? Infinity : Math.max(0, best.score - second.score);
  };
}

/** For a graph with linear weights: the least that another label for one node costs, which is at least the margin. */
export function oneNodeMargin(model: TrainedModel): Measure {
  // Each record has its node's margin, so one for each node will do.
  const oneTerm: Inspector['terms'] = (table) =>
    table === NODE_TABLE ? [{ attribute: null, value: 0, contribution: 0 }] : [];
  return (input) => {
    const records = TrainedModel.explainBy(model, () => oneTerm, input);
    return records.reduce((least, { margin }) => Math.min(least, Math.max(0, margin)), Infinity);
  };
}

export function entropy(model: TrainedModel): Measure {
  if ((model.options.hiddenStates ?? 1) !== 1)
    throw optionError("with hidden states the entropy would count sub-states too; use by: 'margin'");
  const beta = 1 / TrainedModel.temperatureOf(model);
  const measure: Measure = (input) =>
    TrainedModel.sessionOf(model)((session) => {
      session.setScores(input);
      const nats = session.core.call.entropy(beta);
      requireOutput(nats);
      return Math.max(0, nats);
    });
  return (input) => {
    try {
      return measure(input);
    } catch (error) {
      if (error instanceof InputError && isFallback(model.predict(input))) return Infinity;
      throw error;
    }
  };
}
