// A model's weights row by row, in a core that has unpacked them.

import { Core } from '../../../bindings/core';
import { ModelError, withoutTrap } from '../../../bindings/errors';
import { PacketReader } from '../../../bindings/packet';
import type { Report } from '../../base/training';
import type { ModelFile } from '../../model/file/container';
import { type Header, shapesOf } from '../../model/file/header';
import { Session } from '../../model/session';
import type { TableShape } from '../../structures/contract';
import type { Scales } from '../../structures/feature-table';
import { componentOf, denseWidth } from '../../structures/shared/features/dense';
import { rowOf } from '../../structures/shared/features/send-scales';
import type { Source } from '../../structures/types';
import { CONSTANT_ROW, UserUnits } from './user-units';

/** Weights of one row. A state is a label's index, or `previous · labelCount + label` for a transition. */
export interface Entries {
  readonly states: ArrayLike<number>;
  readonly values: ArrayLike<number>;
}

export interface Row extends Entries {
  /** An attribute's name; or the row's index, which is 0 for the constant and from 1 for dense components. */
  readonly key: string | number;
}

/** One table of a model that is loaded in the core. */
export class WeightTable {
  readonly rowCount: number;
  readonly stateCount: number;
  /** The first row that inputs can reach, for not every structure has a constant. */
  readonly firstRow: number;
  readonly units: UserUnits;
  readonly #firstNamedRow: number;

  constructor(
    private readonly core: Core,
    readonly shape: TableShape,
    private readonly index: number,
    scales: Scales | undefined,
  ) {
    this.units = new UserUnits((key) => rowOf(core, index, key), shape.dense, scales);
    this.rowCount = core.call.countRows(index);
    this.stateCount = shape.labels.length * (shape.previous?.length ?? 1);
    this.firstRow = shape.hasConstant ? CONSTANT_ROW : CONSTANT_ROW + 1;
    this.#firstNamedRow = 1 + denseWidth(shape.dense);
  }

  /** All rows in an order that does not depend on the file: the named ones last, by their names. */
  rows(): Int32Array {
    const first = this.#firstNamedRow;
    this.core.call.sortNames(this.index);
    const ids = this.core.ints();
    return new Int32Array(first + ids.length).map((_, at) => (at < first ? at : first + ids[at - first]));
  }

  /** The row's weights that are not zero. */
  entries(row: number): Entries {
    this.core.call.readRow(this.index, row);
    const { buffer, length } = this.core.bytes();
    return { states: new Int32Array(buffer, 0, length / 8), values: new Float32Array(buffer, length / 2) };
  }

  /** A weight for each state of the row, zero or not. */
  allEntries(row: number): Entries {
    const stored = this.entries(row);
    if (stored.states.length === this.stateCount) return stored;
    const values = new Float32Array(this.stateCount);
    for (let i = 0; i < stored.states.length; i++) values[stored.states[i]] = stored.values[i];
    return { states: new Int32Array(this.stateCount).map((_, state) => state), values };
  }

  /** A weight for each state in the user's units. Given the variance of a stored weight, it is their variances. */
  shown(row: number, variance?: (weight: number) => number): Entries {
    const values = new Float64Array(this.stateCount);
    let states: Entries['states'] = [];
    for (const [source, factor] of this.units.sharesOf(row) ?? [[row, 1]]) {
      const stored = this.allEntries(source);
      states = stored.states;
      if (source < this.firstRow) continue;
      for (let i = 0; i < values.length; i++)
        values[i] += variance ? factor * factor * variance(stored.values[i]) : factor * stored.values[i];
    }
    return { states, values };
  }

  key(row: number): Row['key'] {
    if (row < this.#firstNamedRow) return row;
    this.core.call.readRowName(this.index, row);
    return new PacketReader(this.core.bytes()).text();
  }

  source(row: number): Source {
    const key = this.key(row);
    if (typeof key === 'string') return { attribute: this.shape.nameOf?.(key) ?? key };
    if (key === CONSTANT_ROW) return { attribute: null };
    const [{ name }, component] = componentOf(this.shape.dense, key - 1);
    return { attribute: name, component };
  }
}

/** `caller` names the function to refuse. */
export function requireWeights(header: Header, caller: string): void {
  if (header.training.kernel !== undefined) {
    throw new ModelError(
      `${caller} needs weights on attributes, and a kernel model has support vectors instead; train without kernel`,
    );
  }
}

/** The tables of the model in `core`. `caller` names the function to refuse if it has none. */
export function tablesOf(core: Core, header: Header, caller: string): WeightTable[] {
  requireWeights(header, caller);
  return shapesOf(header).map(
    (shape, index) => new WeightTable(core, shape, index, header.schema.scales?.[index]),
  );
}

/** A model file from the rows of each table. States must be in range; weights given twice add up. */
export function buildFile(header: Header, tables: readonly Iterable<Row>[]): ModelFile {
  try {
    const { core } = new Session(new Core(), header);
    const sections = tables.map((rows, table) => {
      for (const { key, states, values } of rows) {
        if (states.length === 0) continue;
        if (typeof key === 'string') core.packet.text(key);
        core.packet.ints(states);
        core.packet.floats(values);
        core.send().addToRow(table, typeof key === 'string' ? -1 : key, states.length);
      }
      core.call.packTable(table, false);
      return core.bytes();
    });
    return { header, sections };
  } catch (error) {
    throw withoutTrap(error);
  }
}

/** The header for weights that were changed after training, as `note` records. Its report certifies nothing. */
export function alteredHeader(header: Header, note: Header['training']): Header {
  const { pruning: _, ...report } = header.report ?? ({} as Report);
  return {
    ...header,
    training: { ...header.training, ...note },
    report: header.report && { ...report, primal: null, dual: null, gap: null, certificate: 'none' },
  };
}
