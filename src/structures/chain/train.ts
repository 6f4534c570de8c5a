import type { Definition } from '../contract';
import { sequenceEvaluator } from '../shared/labels/measures';
import { SequenceTrainingCodec } from '../shared/sequence/train';
import { chainEncoder, chainPredictor } from './predict';

export const chainDefinition: Definition = {
  ...chainPredictor,
  createCodec: (core, options, schema) =>
    new SequenceTrainingCodec(core, options, schema, chainEncoder(core, options, schema)),
  createEvaluator: sequenceEvaluator,
};
