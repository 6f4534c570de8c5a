import type { Core } from '../../../bindings/core';
import { schemeOption } from '../../text/schemes/scheme';
import type { Definition, Options, Schema } from '../contract';
import { biasOption } from '../shared/features/reader';
import { FeatureWriter } from '../shared/features/writer';
import { labelsOption } from '../shared/labels/labels';
import { sequenceEvaluator } from '../shared/labels/measures';
import {
  EDGE_TABLE,
  NODE_TABLE,
  SequenceCodec,
  type SequenceEncoder,
  sequenceTables,
} from '../shared/sequence/sequence';
import { createStructure } from '../structure';
import type { Features, SequenceOptions, SequenceTask, Structure } from '../types';

/** The options of `chain()`. */
export interface ChainOptions<Label extends string = string> extends SequenceOptions<Label> {
  /** Gives every position a constant attribute. The default is true. */
  readonly bias?: boolean;
}

/** The types that go with `chain()`, as in `Model<Chain>`. */
export interface Chain<Label extends string = string> extends SequenceTask<Features, Label> {
  kind: 'chain';
}

function createEncoder(core: Core, options: Options, schema: Schema | null): SequenceEncoder {
  const nodes = new FeatureWriter(core, NODE_TABLE, options.bias as boolean, schema?.dense ?? null);
  const transitions = new FeatureWriter(core, EDGE_TABLE, true, []);
  return {
    features: nodes,
    add(positions: readonly unknown[]): void {
      for (let position = 0; position < positions.length; position++)
        nodes.write(positions[position], position);
      transitions.write(null);
      core.send().addSites(NODE_TABLE, positions.length);
      if (positions.length > 1) core.call.addSites(EDGE_TABLE, 1);
    },
    schema: () => ({ dense: nodes.dense ?? [], resolved: {} }),
  };
}

export const chainDefinition: Definition = {
  kind: 'chain',
  options: { labels: labelsOption, scheme: schemeOption, bias: biasOption },
  tables: sequenceTables,
  latent: ['partial', 'hiddenStates'],
  createCodec: (core, options, schema) =>
    new SequenceCodec(core, options, schema, createEncoder(core, options, schema)),
  createEvaluator: (schema) => sequenceEvaluator(schema.labels),
};

/** A label for each position of a sequence, from features of your own. */
export function chain<const Label extends string = string>(
  options: ChainOptions<Label> = {},
): Structure<Chain<Label>> {
  return createStructure(chainDefinition, options);
}
