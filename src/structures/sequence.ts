import type { Core } from '../../bindings/core';
import { InputError } from '../../bindings/errors';
import { checkKeys, encodeChoices, idsFrom, readChainConstraints, readChoices } from './constraints';
import type { Codec, HeldOut, Inspector, Options, Schema, TableShape } from './definition';
import { explainLabels, type Touch } from './explain-labels';
import { checkLabelSequence, LabelSet } from './labels';
import { labelRecords } from './marginals';
import { checkScheme, type Scheme, SchemeDetector, schemeRules } from './scheme';
import { spanChoices } from './span-choices';
import type { Contribution } from './types';
import { describe, isRecord } from './values';

/** Each token costs time in the square of this. */
const MAX_LABELS = 2000;

export const NODE_TABLE = 0;
export const EDGE_TABLE = 1;

export const sequenceTables = (options: Options, { labels, dense, resolved }: Schema): TableShape[] => [
  { labels, dense, hasConstant: options.bias === true },
  // Templates name their transitions.
  { labels, previous: labels, dense: [], hasConstant: resolved.templates === undefined },
];

/** Sites are in the order that assembly/structures/chain.ts states. */
function touchesOf(position: number, path: Int32Array, labelCount: number, siteCount: number): Touch[] {
  const { length } = path;
  const sitesInto = (next: number): number[] => (siteCount > length + 1 ? [length, length + next] : [length]);
  const [before, after] = [position - 1, position + 1];
  const touches: Touch[] = [{ table: NODE_TABLE, site: position, first: 0, step: 1 }];
  for (const site of before >= 0 ? sitesInto(position) : [])
    touches.push({ table: EDGE_TABLE, site, first: path[before] * labelCount, step: 1, neighbour: before });
  for (const site of after < length ? sitesInto(after) : [])
    touches.push({ table: EDGE_TABLE, site, first: path[after], step: labelCount, neighbour: after });
  return touches;
}

/** The input side of a sequence model. */
export interface SequenceEncoder {
  /** Adds the sites of a sequence that is not empty, in the order that assembly/structures/chain.ts states. */
  add(positions: readonly unknown[]): void;
  schema(): Omit<Schema, 'labels'>;
}

/** Whether one label id may follow another. −1 stands for either end of the sequence. */
type StepTest = (previous: number, next: number) => boolean;

function stepTest(scheme: Scheme, labels: readonly string[]): StepTest {
  const { first, last, pairs } = schemeRules(scheme, labels);
  const cell = (previous: number, next: number): number => (previous + 1) * (labels.length + 1) + next + 1;
  const isForbidden = new Uint8Array((labels.length + 1) ** 2);
  for (const id of first) isForbidden[cell(-1, id)] = 1;
  for (const id of last) isForbidden[cell(id, -1)] = 1;
  for (let i = 0; i < pairs.length; i += 2) isForbidden[cell(pairs[i], pairs[i + 1])] = 1;
  return (previous, next) => isForbidden[cell(previous, next)] === 0;
}

/** The codec of every structure that gives each position of a sequence a label. */
export class SequenceCodec implements Codec {
  readonly #labels: LabelSet;
  readonly #detector = new SchemeDetector();
  #isPossible: StepTest | undefined;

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
    const { labels } = this.#labels;
    const resolved = {
      scheme: scheme === 'auto' ? this.#detector.detect(labels) : checkScheme(scheme as Scheme, labels),
    };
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

  explain(inspector: Inspector): Contribution[] {
    const { labels } = this.#labels;
    const siteCount = this.core.call.countSites();
    return explainLabels(inspector, labels, (at) => touchesOf(at, inspector.best, labels.length, siteCount));
  }

  decodeMarginals(marginals: Float32Array, nodeCount: number): Record<string, number>[] {
    return labelRecords(marginals, nodeCount, this.#labels.labels);
  }

  encodeConstraints(constraints: unknown, nodeCount: number): number[] {
    const checked = checkKeys(constraints, ['allowed', 'forbidden'], 'the constraints');
    const { choices, pairs } = readChainConstraints(checked, nodeCount, idsFrom(this.#labels));
    return encodeChoices(choices, pairs);
  }

  encodeKnown(known: unknown, nodeCount: number): number[][] {
    const ways = isRecord(known)
      ? spanChoices(known, nodeCount, this.#labels.labels)
      : [readChoices(known, nodeCount, idsFrom(this.#labels), 'the known output')];
    return ways.map((choices) => encodeChoices(choices));
  }

  /** Leaves open each unknown label, and both sides of each step that breaks the scheme. */
  encodeHeldOut(output: unknown, nodeCount: number): HeldOut {
    const { labels } = this.#labels;
    this.#isPossible ??= stepTest(this.schema?.resolved.scheme as Scheme, labels);
    const isPossible = this.#isPossible;
    const ids = checkLabelSequence(output, nodeCount).map((label) => labels.indexOf(label));
    const choices = ids.flatMap((id, node): [number, number[]][] => {
      const follows = ids[node - 1] === -1 || isPossible(ids[node - 1] ?? -1, id);
      const leads = ids[node + 1] === -1 || isPossible(id, ids[node + 1] ?? -1);
      return id >= 0 && follows && leads ? [[node, [id]]] : [];
    });
    return { words: encodeChoices(choices), knownCount: choices.length };
  }

  #setStructure(): void {
    this.#labels.close();
    this.core.call.setChain(this.#labels.labels.length);
  }
}
