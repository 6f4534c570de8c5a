// Whether a training run has anything to guess, and whether its options can go with that.

import type { Core } from '../../../bindings/core';
import { InputError, optionError } from '../../../bindings/errors';
import { Knowledge } from '../../../bindings/exports';
import type { ModelFile } from '../../model/file/container';
import type { Known } from '../../structures/contract';
import { NOTHING_LABELLED } from '../../structures/shared/labels/knowledge';
import { type CheckedStructure, requireAbility } from '../../structures/structure';
import type { Settings } from '../options/settings';

/** Below it, scores over the temperature lose the digits that the objective needs. */
const LOWEST_TEMPERATURE = 1e-3;

export function checkLatent(structure: CheckedStructure, settings: Settings, adapt?: ModelFile): void {
  const { pairs, partial, hiddenStates = 1, hiddenTemperature = 0 } = settings;
  const used = [
    ...(partial ? ['partial' as const] : []),
    ...(hiddenStates > 1 ? ['hiddenStates' as const] : []),
  ];
  for (const name of used) {
    if (!structure.definition.latent?.includes(name))
      throw optionError(
        `${structure.kind}() cannot do ${name}; that is for tagger, chain, multiclass and graph`,
      );
    if (settings.learner === 'crf' && settings.costs)
      throw optionError(`a CRF cannot have costs together with ${name}; use learner: 'm3n'`);
    if (pairs === 'seen') throw optionError(`pairs: 'seen' needs every label, so it cannot go with ${name}`);
  }
  if (adapt !== undefined && hiddenStates !== (adapt.header.schema.hiddenStates ?? 1))
    throw optionError('adapt goes on with the hiddenStates of the old model; leave hiddenStates out');
  if (hiddenTemperature === 0) return;
  if (used.length === 0) throw optionError('hiddenTemperature needs partial: true, or hiddenStates above 1');
  if (hiddenTemperature < LOWEST_TEMPERATURE)
    throw optionError(
      `hiddenTemperature must be 0 or at least ${LOWEST_TEMPERATURE}, not ${hiddenTemperature}`,
    );
  requireAbility(structure, 'marginals', 'a hiddenTemperature above 0');
}

/** How much the training outputs say. */
export interface Supervision {
  /** Whether some node of a labelled example is left open, or has sub-states. */
  readonly hasPartial: boolean;
  readonly hasUnknown: boolean;
  /** In nodes. */
  readonly labelled: number;
  readonly unlabelled: number;
}

/** Hands the core what is known of each output, unless all are complete. `weights` are the examples'. */
export function sendKnowledge(
  core: Core,
  knowledge: readonly Known[],
  weights: readonly number[],
): Supervision | undefined {
  const supervision = { hasPartial: false, hasUnknown: false, labelled: 0, unlabelled: 0 };
  const [heads, constraints]: [number[], (readonly number[])[]] = [[], []];
  let length = 0;
  for (const { kind, words, knownCount, unknownCount } of knowledge) {
    const weight = weights[constraints.length];
    heads.push(Knowledge[kind], length);
    constraints.push(words);
    length += words.length;
    supervision[kind === 'none' ? 'unlabelled' : 'labelled'] += weight * (knownCount + unknownCount);
    if (weight === 0 || kind === 'none' || kind === 'complete') continue;
    supervision.hasPartial = true;
    supervision.hasUnknown ||= unknownCount > 0;
  }
  if (supervision.labelled === 0) throw new InputError(NOTHING_LABELLED);
  if (!supervision.hasPartial && supervision.unlabelled === 0) return undefined;
  core.packet.ints([...heads, length]);
  for (const words of constraints) core.packet.ints(words);
  core.send().setKnowledge();
  return supervision;
}
