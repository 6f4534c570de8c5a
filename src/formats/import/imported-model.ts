import { TrainedModel } from '../../analysis/model';
import { buildFile, type Row } from '../../analysis/weights/rows';
import type { Schema } from '../../structures/contract';
import { checkStructure } from '../../structures/structure';
import type { Structure } from '../../structures/types';

/** Leaves room for sums of weights within f32. */
const MAX_WEIGHT = 1e30;

export const isUsableWeight = (weight: number): boolean => Math.abs(weight) <= MAX_WEIGHT;

/** A CRF that another tool trained, from its rows for labels and its rows for transitions. */
export function importedModel(
  structure: Structure,
  schema: Schema,
  tables: readonly Iterable<Row>[],
): TrainedModel {
  const header = { structure: checkStructure(structure), schema, training: { learner: 'crf' }, report: null };
  return new TrainedModel(buildFile(header, tables));
}
