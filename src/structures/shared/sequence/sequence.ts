import type { Core } from '../../../../bindings/core';
import { InputError } from '../../../../bindings/errors';
import { describe, isRecord } from '../../../base/values';
import { standardTags } from '../../../text/schemes/chunk-tags';
import {
  boundTags,
  parseTag,
  requireChunkTags,
  type Scheme,
  schemeRules,
  type Tag,
} from '../../../text/schemes/scheme';
import type {
  Connectivity,
  CostRange,
  HeldOut,
  Inspector,
  Known,
  Options,
  Schema,
  TableShape,
  TrainingCodec,
} from '../../contract';
import type { Contribution } from '../../types';
import type { FeatureWriter } from '../features/writer';
import { checkKeys, encodeChoices, idsFrom, readChainConstraints, readChoices } from '../labels/constraints';
import { explainLabels, type Touch } from '../labels/explain-labels';
import { LabelSet } from '../labels/label-set';
import { checkChoices, checkOutputLength, repeatEach } from '../labels/labels';
import { labelRecords } from '../labels/marginals';
import { checkScheme, findDeadEnd, recordTags, SchemeDetector, type StepTest, stepTest } from './fit-scheme';
import { spanChoices } from './span-choices';

/** Each token costs time in the square of this. */
const MAX_LABELS = 2000;

export const NODE_TABLE = 0;
export const EDGE_TABLE = 1;

export const sequenceTables = (options: Options, { labels, dense, resolved }: Schema): TableShape[] => [
  { labels, dense, hasConstant: options.bias === true },
  // Templates name their transitions.
  { labels, previous: labels, dense: [], hasConstant: resolved.templates === undefined },
];

/** Sites are in the order that assembly/structures/chain/chain.ts states. */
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
  readonly features: FeatureWriter;
  /** Adds the sites of a sequence that is not empty, in the order that assembly/structures/chain/chain.ts states. */
  add(positions: readonly unknown[]): void;
  schema(): Omit<Schema, 'labels'>;
}

/** The codec of every structure that gives each position of a sequence a label. */
export class SequenceCodec implements TrainingCodec {
  readonly hasSpans = true;
  readonly #labels: LabelSet;
  readonly #detector = new SchemeDetector();
  #nodeCount = 0;
  #runCount = 0;
  #isPossible: StepTest | undefined;
  #tags: readonly Tag[] | undefined;

  constructor(
    private readonly core: Core,
    private readonly options: Options,
    private readonly schema: Schema | null,
    private readonly encoder: SequenceEncoder,
  ) {
    this.#labels = LabelSet.of(options, schema, MAX_LABELS);
  }

  get features(): readonly FeatureWriter[] {
    return [this.encoder.features];
  }

  addInput(input: unknown): number {
    if (!Array.isArray(input)) {
      throw new InputError(`input must be an array with an item for each position, not ${describe(input)}`);
    }
    if (input.length > 0) this.encoder.add(input);
    return input.length;
  }

  addOutput(output: unknown, nodeCount: number): void {
    const labels = this.#labels.isMissing(output)
      ? Array(nodeCount).fill(null)
      : checkOutputLength(output, nodeCount);
    const ids = this.#labels.addTruth(labels);
    this.#nodeCount += nodeCount;
    for (let position = 0; position <= nodeCount; position++) {
      if (position > 0 && ids[position - 1] !== ids[position]) this.#runCount++;
      const isKnown = !(ids[position - 1] < 0 || ids[position] < 0);
      if (isKnown) this.#detector.add(ids[position - 1] ?? -1, ids[position] ?? -1);
    }
  }

  close(): Schema {
    const scheme = this.#resolveScheme();
    const inputs = this.encoder.schema();
    this.#labels.close();
    const { labels } = this.#labels;
    const tags = standardTags(labels);
    this.#setStructure(scheme, tags);
    const recorded = scheme !== 'none' && recordTags(labels, tags);
    return { labels, ...recorded, ...inputs, resolved: { ...inputs.resolved, scheme } };
  }

  open(): void {
    const schema = this.schema as Schema;
    this.#labels.close();
    this.#setStructure(schema.resolved.scheme as Scheme, boundTags(schema));
  }

  knowledge(): Iterable<Known> {
    return this.#labels.knowledge(true);
  }

  mistakeCosts(costs: Options, nameOf?: (label: string) => string): number[] {
    return this.#labels.mistakeCosts(costs, nameOf);
  }

  sendTargets(): CostRange | undefined {
    return this.#labels.sendTargets(this.core);
  }

  connectivity(): Connectivity {
    return { runLength: this.#nodeCount / this.#runCount };
  }

  decode(encoded: Int32Array): string[] {
    const { states } = this.#labels;
    const output: string[] = [];
    for (let i = 0; i < encoded.length; i++) output.push(states[encoded[i]]);
    return output;
  }

  explain(inspector: Inspector): Contribution[] {
    const { states: labels } = this.#labels;
    const siteCount = this.core.call.countSites();
    return explainLabels(inspector, labels, (at) => touchesOf(at, inspector.best, labels.length, siteCount));
  }

  decodeMarginals(marginals: Float32Array, nodeCount: number): Record<string, number>[] {
    return labelRecords(marginals, nodeCount, this.#labels.labels, this.#labels.perLabel);
  }

  encodeConstraints(constraints: unknown, nodeCount: number): number[] {
    const checked = checkKeys(constraints, ['allowed', 'forbidden'], 'the constraints');
    const { choices, pairs } = readChainConstraints(checked, nodeCount, idsFrom(this.#labels));
    return encodeChoices(choices, pairs, this.#labels.perLabel);
  }

  encodeKnown(known: unknown, nodeCount: number): number[][] {
    const { labels } = this.#labels;
    this.#tags ??= (this.schema?.tags ?? standardTags(labels)).map(parseTag);
    const ways = isRecord(known)
      ? spanChoices(known, nodeCount, labels, this.#tags)
      : [readChoices(known, nodeCount, idsFrom(this.#labels), 'the known output')];
    return ways.map((choices) => encodeChoices(choices, [], this.#labels.perLabel));
  }

  /** Leaves open each unknown label, and both sides of each step that breaks the scheme. */
  encodeHeldOut(output: unknown, nodeCount: number): HeldOut {
    const { labels } = this.#labels;
    this.#isPossible ??= stepTest(this.schema?.resolved.scheme as Scheme, boundTags(this.schema as Schema));
    const isPossible = this.#isPossible;
    const ids = checkChoices(output, nodeCount).map((label) => labels.indexOf(label as string));
    const choices = ids.flatMap((id, node): [number, number[]][] => {
      const follows = ids[node - 1] === -1 || isPossible(ids[node - 1] ?? -1, id);
      const leads = ids[node + 1] === -1 || isPossible(id, ids[node + 1] ?? -1);
      return id >= 0 && follows && leads ? [[node, [id]]] : [];
    });
    return { words: encodeChoices(choices, [], this.#labels.perLabel), knownCount: choices.length };
  }

  /** `'auto'` takes a scheme only if every output that is known in part can be completed under it. */
  #resolveScheme(): Scheme {
    const { labels, truth } = this.#labels;
    const isAuto = this.options.scheme === 'auto';
    const tags = standardTags(labels);
    if (!isAuto && this.schema === null && labels.length > 1)
      requireChunkTags(this.options.scheme as Scheme, labels);
    const scheme = isAuto ? this.#detector.detect(tags) : checkScheme(this.options.scheme as Scheme, tags);
    const place = scheme === 'none' ? undefined : findDeadEnd(truth, scheme, tags);
    if (place === undefined) return scheme;
    if (isAuto) return 'none';
    throw new InputError(`no way to fill in the open labels obeys the scheme '${scheme}'`, place);
  }

  #setStructure(scheme: Scheme, tags: readonly string[]): void {
    const { states, perLabel } = this.#labels;
    const { first, last, pairs } = schemeRules(scheme, repeatEach(tags, perLabel));
    this.core.call.setChain(states.length);
    this.core.packet.ints([first.length, ...first, last.length, ...last, pairs.length / 2]);
    this.core.packet.ints(pairs);
    this.core.send().setRules();
  }
}
