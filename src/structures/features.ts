import type { Core } from '../../bindings/core';
import { InputError, locate } from '../../bindings/errors';
import type { PacketWriter } from '../../bindings/packet';
import type { DenseField } from './definition';
import type { OptionSpec } from './option-specs';
import { describe, isRecord, MAX_VALUE, mustBeFinite } from './values';

const MAX_DEPTH = 32;
const MAX_DENSE_WIDTH = 1 << 24;

export const biasOption: OptionSpec = {
  type: 'boolean',
  default: true,
  help: 'give every position a constant attribute',
};

function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== 'object' || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

const vectorName = (name: string): string =>
  name === '' ? 'dense vector' : `dense vector ${describe(name)}`;

const badValue = (what: string, value: unknown): InputError =>
  new InputError(`${what} ${mustBeFinite(value)}`);

/** Checks users' `Features`, and hands their attributes and dense vectors to a subclass. */
export abstract class FeatureReader {
  readonly #vectorNames: string[] = [];
  readonly #vectors: ArrayLike<number>[] = [];
  /** Whether each component of a vector is an attribute of its own. */
  protected namesComponents = false;

  /** `dense` is `null` until the first site of the training data has fixed it. */
  constructor(public dense: readonly DenseField[] | null) {}

  /** Takes the attribute `head + tail`. Its value may be 0. */
  protected abstract attribute(head: string, tail: string, value: number): void;
  protected abstract vector(values: ArrayLike<number>): void;

  protected readAttributes(features: unknown): void {
    if (typeof features !== 'object' && features !== undefined) {
      throw new InputError(
        `features must be a list of names, a vector or an object, not ${describe(features)}; ` +
          'is one level of nesting missing?',
      );
    }
    if (this.#vectors.length > 0) this.#vectors.length = this.#vectorNames.length = 0;
    this.#add('', features, 0);
  }

  protected fixDense(dense: readonly DenseField[]): readonly DenseField[] {
    this.dense = dense;
    return dense;
  }

  #add(name: string, value: unknown, depth: number): void {
    if (typeof value === 'string') this.attribute(`${name}:`, value, 1);
    else if (typeof value === 'number' || typeof value === 'boolean') {
      if (!(Math.abs(Number(value)) <= MAX_VALUE)) throw badValue(`feature ${describe(name)}`, value);
      this.attribute(name, '', Number(value));
    } else if (Array.isArray(value)) {
      if (typeof value[0] === 'number') this.#vector(name, value);
      else this.#names(depth === 0 ? '' : `${name}:`, value);
    } else if (ArrayBuffer.isView(value) && 'length' in value) {
      if (value.length !== 0) this.#vector(name, value as unknown as ArrayLike<unknown>);
    } else if (isPlainObject(value)) {
      if (depth === MAX_DEPTH)
        throw new InputError(`features nest more than ${MAX_DEPTH} deep, or hold a cycle`);
      const prefix = depth === 0 ? '' : `${name}:`;
      for (const key of Object.keys(value)) this.#add(prefix + key, value[key], depth + 1);
    } else if (value !== null && value !== undefined) {
      const what = depth === 0 ? 'features' : `feature ${describe(name)}`;
      const wanted = typeof value === 'object' ? 'an array or a plain object' : 'a number or a string';
      throw new InputError(`${what} cannot be ${describe(value)}; convert it to ${wanted}`);
    }
  }

  #names(prefix: string, names: readonly unknown[]): void {
    for (let i = 0; i < names.length; i++) {
      const name = names[i];
      if (typeof name === 'string') this.attribute(prefix, name, 1);
      else if (name !== null && name !== undefined) {
        const where = prefix === '' ? 'the features' : describe(prefix.slice(0, -1));
        throw new InputError(
          `a list holds only names or only numbers, but item ${i} of ${where} is ${describe(name)}`,
        );
      }
    }
  }

  #vector(name: string, vector: ArrayLike<unknown>): void {
    for (let i = 0; i < vector.length; i++) {
      const value = vector[i];
      if (typeof value !== 'number' || !(Math.abs(value) <= MAX_VALUE)) {
        throw badValue(`item ${i} of the ${vectorName(name)}`, value);
      }
      if (this.namesComponents && value !== 0) this.attribute(name, `[${i}]`, value);
    }
    if (this.namesComponents) return;
    if (this.#vectorNames.includes(name)) throw new InputError(`the ${vectorName(name)} is given twice`);
    this.#vectorNames.push(name);
    this.#vectors.push(vector as ArrayLike<number>);
  }

  /** Hands over the vectors that `readAttributes` met, in the order of `dense`. */
  protected readVectors(): void {
    const names = this.#vectorNames;
    const dense =
      this.dense ?? this.fixDense(names.map((name, i) => ({ name, width: this.#vectors[i].length })));
    for (const { name, width } of dense) {
      const vector = this.#vectors[names.indexOf(name)];
      if (vector === undefined) throw new InputError(`the ${vectorName(name)} of width ${width} is missing`);
      if (vector.length !== width) {
        throw new InputError(
          `the ${vectorName(name)} has width ${vector.length}, not ${width} as at the start of training`,
        );
      }
      this.vector(vector);
    }
    if (names.length > dense.length) {
      const extra = names.find((name) => dense.every((field) => field.name !== name)) as string;
      throw new InputError(
        `there is a ${vectorName(extra)} here, but there was none at the start of training`,
      );
    }
  }
}

/** Writes users' `Features` to the packet, as the attributes of one table's sites. */
export class FeatureWriter extends FeatureReader {
  readonly #packet: PacketWriter;
  #count = 0;

  constructor(
    private readonly core: Core,
    private readonly table: number,
    private readonly bias: boolean,
    /** With `'by-name'`, vectors may differ from site to site, and a component is the attribute `name[index]`. */
    dense: readonly DenseField[] | null | 'by-name',
  ) {
    super(null);
    this.#packet = core.packet;
    this.namesComponents = dense === 'by-name';
    if (dense !== null) this.fixDense(dense === 'by-name' ? [] : dense);
  }

  write(features: unknown, position?: number): void {
    try {
      this.#packet.int(Number(this.bias));
      const countIndex = this.#packet.int(0);
      this.#count = 0;
      this.readAttributes(features);
      this.#packet.patch(countIndex, this.#count);
      this.readVectors();
    } catch (error) {
      throw locate(error, { position });
    }
  }

  protected attribute(head: string, tail: string, value: number): void {
    if (value === 0) return;
    this.#packet.float(value);
    this.#packet.text(head, tail);
    this.#count++;
  }

  protected vector(values: ArrayLike<number>): void {
    this.#packet.floats(values);
  }

  protected override fixDense(dense: readonly DenseField[]): readonly DenseField[] {
    this.core.call.setDenseWidth(this.table, denseWidth(dense));
    return super.fixDense(dense);
  }
}

export const denseWidth = (dense: readonly DenseField[]): number =>
  dense.reduce((sum, { width }) => sum + width, 0);

const isDenseField = (field: unknown): boolean =>
  isRecord(field) &&
  typeof field.name === 'string' &&
  Number.isInteger(field.width) &&
  (field.width as number) > 0;

/** For what a model file says. */
export const areDenseFields = (dense: unknown): dense is DenseField[] =>
  Array.isArray(dense) && dense.every(isDenseField) && denseWidth(dense) <= MAX_DENSE_WIDTH;
