import { optionError, withoutTrap } from '../../bindings/errors';
import { checkOptions, type OptionSpecs } from '../base/option-specs';
import type { AnyTask } from '../structures/types';
import { modelOf, TrainedModel } from './model';
import { unpack } from './session';
import type { Model, ModelBase } from './types';
import { alteredHeader, buildFile, type Row, tablesOf, type WeightTable } from './weights/rows';

/** The options of `prune`. */
export interface PruneOptions {
  /** Weights of a smaller absolute value are dropped. */
  readonly threshold: number;
}

const pruneOptions: OptionSpecs = {
  threshold: { type: 'number', min: 0, max: 1e38, help: 'drop weights of a smaller absolute value' },
};

function* keptRows(table: WeightTable, threshold: number): Generator<Row> {
  for (let row = table.firstRow; row < table.rowCount; row++) {
    const all = table.entries(row);
    const [states, values]: number[][] = [[], []];
    for (let i = 0; i < all.states.length; i++) {
      if (Math.abs(all.values[i]) < threshold) continue;
      states.push(all.states[i]);
      values.push(all.values[i]);
    }
    if (states.length > 0) yield { key: table.key(row), states, values };
  }
}

/** A new model without the small weights. Its report has no objective values, and certifies nothing. */
export function prune<T extends AnyTask>(model: ModelBase<T>, options: PruneOptions): Model<T> {
  const { header, sections } = TrainedModel.fileOf(model);
  const { threshold }: Partial<PruneOptions> = checkOptions(options ?? {}, pruneOptions);
  if (threshold === undefined) throw optionError('prune needs a threshold, as in { threshold: 0.01 }');
  try {
    const { structure, schema } = header;
    const earlier = header.training.pruned;
    const pruned = typeof earlier === 'number' ? Math.max(earlier, threshold) : threshold;
    const own = structure.definition.createSession?.(structure.options, schema).prune(threshold);
    if (own) return modelOf<T>({ header: alteredHeader({ ...header, schema: own }, { pruned }), sections });
    const tables = tablesOf(unpack({ header, sections }).core, header, 'prune');
    const rows = tables.map((table) => keptRows(table, threshold));
    return modelOf<T>(buildFile(alteredHeader(header, { pruned }), rows));
  } catch (error) {
    throw withoutTrap(error);
  }
}
