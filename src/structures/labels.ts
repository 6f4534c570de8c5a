import type { Core } from '../../bindings/core';
import { InputError, LimitError, optionError } from '../../bindings/errors';
import type { Options } from './definition';
import type { OptionSpec } from './option-specs';
import { count, describe, isRecord } from './values';

const MAX_COST = 1e6;

export const labelsOption: OptionSpec = {
  type: 'labels',
  help: 'the labels, in order (by default those of the data, sorted)',
};

export function checkLabel(label: unknown, position?: number): string {
  if (typeof label === 'string') return label;
  throw new InputError(`a label must be a string, not ${describe(label)}`, { position });
}

export function checkLabelSequence(output: unknown, length: number): readonly string[] {
  if (!Array.isArray(output))
    throw new InputError(`output must be an array of labels, not ${describe(output)}`);
  if (output.length !== length) {
    throw new InputError(
      `the input has ${count(length, 'position')} but the output has ${count(output.length, 'label')}`,
    );
  }
  for (let position = 0; position < length; position++) checkLabel(output[position], position);
  return output;
}

/** Numbers labels, and collects the true label of each node. */
export class LabelSet {
  labels: string[];
  #ids: Map<string, number>;
  #truth: number[] = [];
  readonly #knownCount: number;

  /** Labels beyond `known` are refused if `isClosed`, and otherwise follow them in sorted order. */
  constructor(
    known: readonly string[],
    public isClosed: boolean,
    private readonly limit: number,
  ) {
    this.labels = [...known];
    this.#ids = new Map(known.map((label, id) => [label, id]));
    this.#knownCount = known.length;
    this.#checkLimit();
  }

  idOf(label: string, position?: number): number {
    const id = this.#ids.get(label);
    if (id !== undefined) return id;
    if (this.isClosed) {
      const shown =
        this.labels.slice(0, 12).map(describe).join(', ') + (this.labels.length > 12 ? ', …' : '');
      throw new InputError(`the label ${describe(label)} is not one of ${shown}`, { position });
    }
    this.#ids.set(label, this.labels.push(label) - 1);
    this.#checkLimit();
    return this.labels.length - 1;
  }

  /** Adds all of an output or, if a label is refused, none of it. */
  addTruth(labels: readonly string[]): void {
    const ids = labels.map((label, position) => this.idOf(label, position));
    for (const id of ids) this.#truth.push(id);
  }

  /** Puts the labels in their final order. */
  close(): void {
    const arrival = this.labels;
    this.labels = [...arrival.slice(0, this.#knownCount), ...arrival.slice(this.#knownCount).sort()];
    this.#ids = new Map(this.labels.map((label, id) => [label, id]));
    this.isClosed = true;
    const renumbered = arrival.map((label) => this.idOf(label));
    this.#truth = this.#truth.map((id) => renumbered[id]);
  }

  /** Hands over the labels collected since the last call, with the `costs` option. */
  sendTargets(core: Core, costs: unknown): void {
    core.packet.ints(this.#truth.splice(0));
    core.packet.int(Number(costs !== undefined));
    if (costs !== undefined) core.packet.floats(this.#costMatrix(costs as Options));
    core.send().setTargets();
  }

  /** The `costs` option as a matrix with a row for each true label. */
  #costMatrix(costs: Options): Float32Array {
    const size = this.labels.length;
    if (size > 4096) throw new LimitError(`costs are limited to 4,096 labels, and there are ${size}`);
    const matrix = new Float32Array(size * size).fill(1);
    const idOf = (label: string): number => {
      if (this.#ids.has(label)) return this.idOf(label);
      throw optionError(`costs names the label ${describe(label)}, which the data does not have`);
    };
    const checked = (cost: unknown, label: string): number => {
      if (typeof cost === 'number' && cost >= 0 && cost <= MAX_COST) return cost;
      throw optionError(
        `a cost must be a number from 0 to ${MAX_COST}, but ${describe(label)} has ${describe(cost)}`,
      );
    };
    for (const [truth, entry] of Object.entries(costs)) {
      const row = matrix.subarray(idOf(truth) * size).subarray(0, size);
      if (!isRecord(entry)) row.fill(checked(entry, truth));
      else {
        for (const [guess, cost] of Object.entries(entry)) row[idOf(guess)] = checked(cost, truth);
        if (Object.hasOwn(entry, truth) && entry[truth] !== 0) {
          throw optionError(
            `the right label costs nothing, but costs has a price on ${describe(truth)} for itself`,
          );
        }
      }
    }
    for (let label = 0; label < size; label++) matrix[label * size + label] = 0;
    return matrix;
  }

  #checkLimit(): void {
    if (this.labels.length <= this.limit) return;
    const last = this.labels.slice(-3).map(describe).join(', ');
    throw new LimitError(
      `there are more than ${this.limit} labels, the limit here (the last are ${last}); is the right column the label?`,
    );
  }
}
