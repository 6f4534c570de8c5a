import type { BaseCore } from '../../../bindings/base-core';
import { checkKeys } from '../../base/checks';
import { checkLabel, encodeChoices, idsFrom, labelsOption, readChoice } from '../../inference/shared/choices';
import { labelRecords } from '../../inference/shared/marginals';
import type { Codec, PredictDefinition } from '../contract';
import { biasOption } from '../shared/features/reader';
import { OneSiteCodec } from '../shared/one-site';
import { textOption } from '../shared/prose/text-reader';

export class MulticlassCodec extends OneSiteCodec implements Codec {
  open(): void {
    this.core.call.setMulticlass(this.labels.states.length);
  }

  decode(encoded: Int32Array): string {
    return this.labels.states[encoded[0]];
  }

  decodeMarginals(marginals: Float32Array): Record<string, number> {
    return labelRecords(marginals, 1, this.labels.labels, this.labels.perLabel)[0];
  }

  encodeConstraints(constraints: unknown): number[] {
    return this.encodeKnown(checkKeys(constraints, ['allowed'], 'the constraints').allowed ?? null)[0];
  }

  encodeKnown(known: unknown): number[][] {
    // Unlike null, a missing argument is a mistake.
    if (known === undefined) checkLabel(known);
    return [encodeChoices(readChoice(known, idsFrom(this.labels)), [], this.labels.perLabel)];
  }
}

export const multiclassPredictor: PredictDefinition<BaseCore> = {
  kind: 'multiclass',
  options: { labels: labelsOption, bias: biasOption, text: textOption },
  tables: (options, { labels, dense }) => [{ labels, dense, hasConstant: options.bias === true }],
  latent: ['partial', 'hiddenStates'],
  createCodec: (core, options, schema) => new MulticlassCodec(core, options, schema),
};
