import type { BaseCore } from '../../../bindings/base-core';
import type { Options, Schema } from '../contract';
import { FeatureWriter } from './features/writer';
import { Labels } from './labels/labels';
import { KnownText, type TextReader } from './prose/text-reader';

export const MAX_LABELS = 100_000;

/** The input side of a structure that has one site for its input, in table 0: features, text, or both. */
export class OneSiteCodec {
  readonly features: readonly [FeatureWriter];

  constructor(
    protected readonly core: BaseCore,
    options: Options,
    schema: Schema | null,
    protected readonly labels = new Labels(schema as Schema, MAX_LABELS),
    readonly prose: TextReader = new KnownText(core, schema as Schema),
  ) {
    this.features = [new FeatureWriter(core, 0, options.bias as boolean, schema?.dense ?? null)];
  }

  addInput(input: unknown): number {
    this.features[0].write(this.prose.take(input));
    this.core.send().addSites(0, 1);
    this.prose.add();
    return 1;
  }
}
