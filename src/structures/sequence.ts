import type { Core } from '../../bindings/core';
import { InputError } from '../../bindings/errors';
import { STRUCTURES } from '../../bindings/exports';
import type { Codec, Options, Schema } from './definition';
import { checkLabelSequence, LabelSet } from './labels';
import { type Scheme, SchemeDetector, schemeRules } from './scheme';
import { describe } from './values';

/** Each token costs time in the square of this. */
const MAX_LABELS = 2000;

export const NODE_TABLE = 0;
export const EDGE_TABLE = 1;

/** The input side of a sequence model. */
export interface SequenceEncoder {
  /** Adds the sites of a sequence that is not empty, in the order that assembly/structures/chain.ts states. */
  add(positions: readonly unknown[]): void;
  schema(): Omit<Schema, 'labels'>;
}

/** The codec of every structure that gives each position of a sequence a label. */
export class SequenceCodec implements Codec {
  readonly #labels: LabelSet;
  readonly #detector = new SchemeDetector();

  constructor(
    private readonly core: Core,
    private readonly options: Options,
    private readonly schema: Schema | null,
    private readonly encoder: SequenceEncoder,
  ) {
    const declared = options.labels as string[] | undefined;
    this.#labels = new LabelSet(schema?.labels ?? declared ?? [], declared !== undefined, MAX_LABELS);
  }

  addInput(input: unknown): number {
    if (!Array.isArray(input)) {
      throw new InputError(`input must be an array with an item for each position, not ${describe(input)}`);
    }
    if (input.length > 0) this.encoder.add(input);
    return input.length;
  }

  addOutput(output: unknown, nodeCount: number): void {
    const labels = checkLabelSequence(output, nodeCount);
    this.#labels.addTruth(labels);
    let previous = -1;
    for (const label of labels) {
      const id = this.#labels.idOf(label);
      this.#detector.add(previous, id);
      previous = id;
    }
    this.#detector.add(previous, -1);
  }

  close(): Schema {
    const { scheme } = this.options;
    const resolved = { scheme: scheme === 'auto' ? this.#detector.detect(this.#labels.labels) : scheme };
    const inputs = this.encoder.schema();
    this.#setStructure();
    return { labels: this.#labels.labels, ...inputs, resolved: { ...inputs.resolved, ...resolved } };
  }

  open(): void {
    this.#setStructure();
    const { packet } = this.core;
    const { first, last, pairs } = schemeRules(this.schema?.resolved.scheme as Scheme, this.#labels.labels);
    packet.ints([first.length, ...first, last.length, ...last, pairs.length / 2]);
    packet.ints(pairs);
    this.core.send().setRules();
  }

  sendTargets(costs?: unknown): void {
    this.#labels.sendTargets(this.core, costs);
  }

  decode(encoded: Int32Array): string[] {
    const { labels } = this.#labels;
    const output: string[] = [];
    for (let i = 0; i < encoded.length; i++) output.push(labels[encoded[i]]);
    return output;
  }

  #setStructure(): void {
    this.#labels.close();
    this.core.call.setStructure(STRUCTURES.indexOf('chain'), this.#labels.labels.length);
  }
}
