import type { Core } from '../../../bindings/core';
import { InputError, LimitError, optionError } from '../../../bindings/errors';
import { LABEL_TABLE, PAIR_TABLE } from '../../../bindings/exports';
import type { Pacer } from '../../base/pacer';
import { distinctLabels } from '../../text/spellings';
import type {
  CostRange,
  Findings,
  HeldOut,
  Inference,
  Inspector,
  Options,
  Plan,
  Schema,
  TrainingCodec,
} from '../contract';
import { FeatureWriter } from '../shared/features/writer';
import { idsFrom } from '../shared/labels/constraints';
import { rangeOf, sumOf } from '../shared/labels/costs';
import { LabelSet } from '../shared/labels/label-set';
import { labelRecords } from '../shared/labels/marginals';
import { createTextReader, type TextReader } from '../shared/prose';
import { SetCosts } from './costs';
import { type Edge, type EdgeKind, edgesOf, MAX_LABELS } from './edges';
import { checkLabelSet, encodeConstraints, encodeKnown, encodeLimits } from './sets';
import type { MultilabelContribution } from './types';

/** An edge has only a constant, which many numbers would drown. */
const VARIANCE_BESIDE_EDGES = 4;
/** The junction tree of all pairs doubles with each label. The compact QP holds one for every example, so it takes fewer. */
const MAX_EXACT_LABELS = 16;
const MAX_EXACT_POLYTOPE_LABELS = 6;
/** A solver that keeps pieces is offered about so many wrong labels in a sweep over all examples, and at least so many of each. */
const PIECES_PER_SWEEP = 1 << 16;
const SHORTEST_LIST = 32;
/** Beyond both, the default is `pairs: 'seen'`: the optimum over all pairs is dense, and would take gigabytes. */
const MANY_LABELS = 1000;
const MANY_PAIRS = 100_000_000;

export class MultilabelCodec implements TrainingCodec {
  readonly #kind: EdgeKind;
  readonly #labels: LabelSet;
  readonly #features: FeatureWriter;
  readonly #text: TextReader;
  readonly #pairs: FeatureWriter | undefined;
  readonly #outputs: string[][] = [];
  /** The outputs that follow are repeats. */
  #pricedCount = 0;
  #costs: SetCosts | undefined;
  #details: Options | undefined;
  #edges: readonly Edge[] = [];
  #exampleCount = 0;
  #isPredicting = false;
  #isRelaxed = false;

  constructor(
    private readonly core: Core,
    options: Options,
    schema: Schema | null,
  ) {
    const declared = options.labels as string[] | undefined;
    this.#kind = (options.edges ?? 'none') as EdgeKind;
    this.#labels = new LabelSet(
      schema?.labels ?? distinctLabels(declared ?? []),
      declared !== undefined,
      MAX_LABELS.none,
    );
    this.#features = new FeatureWriter(core, LABEL_TABLE, options.bias as boolean, schema?.dense ?? null);
    if (this.#kind !== 'none') this.#features.wideVariance = VARIANCE_BESIDE_EDGES;
    this.#text = createTextReader(core, options, schema);
    if (this.#kind !== 'none') this.#pairs = new FeatureWriter(core, PAIR_TABLE, true, []);
    this.#details = schema?.details;
  }

  get features(): readonly FeatureWriter[] {
    return [this.#features];
  }

  addInput(input: unknown): number {
    this.#features.write(this.#text.take(input));
    this.core.send().addSites(LABEL_TABLE, 1);
    this.#text.add();
    this.#pairs?.write(null);
    if (this.#pairs) this.core.send().addSites(PAIR_TABLE, 1);
    if (this.#isPredicting) this.core.call.addLabelAbsences();
    return 1;
  }

  addOutput(output: unknown): void {
    const ids = new Set(Array.from(checkLabelSet(output), (label) => this.#labels.idOf(label)));
    const labels = Array.from(ids, (id) => this.#labels.labels[id]);
    this.#checkLabelCount();
    this.#outputs.push(labels);
  }

  close(): Schema {
    this.#labels.close();
    const { labels } = this.#labels;
    if (labels.length === 0) throw new InputError('every output is empty, so there is no label to learn');
    this.#exampleCount = this.#outputs.length;
    if (this.#kind === 'tree') this.#details ??= { tree: this.#findTree() };
    this.#setUp();
    const details = this.#details && { details: this.#details };
    return { labels, dense: this.#features.dense ?? [], resolved: {}, ...details };
  }

  fitText(schema: Schema, weights: readonly number[], pacer: Pacer): Promise<Schema> {
    return this.#text.fit(schema, weights, pacer);
  }

  open(): void {
    this.#labels.close();
    this.#isPredicting = true;
    this.#setUp();
  }

  mistakeCosts(costs: Options): number[] {
    this.#costs ??= new SetCosts(costs);
    this.#pricedCount = this.#outputs.length;
    return this.#costs.of(this.#outputs[this.#outputs.length - 1]);
  }

  sendTargets(): CostRange | undefined {
    const rows = this.#costs?.rows(this.#labels.labels) ?? [];
    const outputs = this.#outputs.splice(0);
    this.#writeOutputs(outputs);
    this.core.packet.int(rows.length);
    for (const row of rows) this.core.packet.floats(row);
    this.core.send().setTargets();
    if (rows.length === 0) return undefined;
    const [missed, spurious] = rows;
    const ids = outputs
      .slice(0, this.#pricedCount)
      .flat()
      .map((label) => this.#labels.idOf(label));
    const total = sumOf(spurious) + sumOf(ids.map((id) => missed[id] - spurious[id])) / this.#pricedCount;
    return rangeOf([...missed, ...spurious], total / spurious.length);
  }

  plan({ learner, kernel }: Options, given: Options, inference: Inference): Plan {
    const labelCount = this.#labels.labels.length;
    if (this.#isRelaxed && inference === 'marginals') {
      throw optionError(
        `${learner === 'crf' ? 'the learner crf' : 'this solver'} needs exact marginals, which edges: 'all' has for up ` +
          `to ${MAX_EXACT_LABELS} labels, and there are ${labelCount}; use edges: 'tree', or the default learner and solver`,
      );
    }
    if (this.#kind === 'all' && inference === 'polytope' && labelCount > MAX_EXACT_POLYTOPE_LABELS) {
      this.#isRelaxed = true;
      this.core.call.relaxLinkedLabels();
    }
    const listSize = Math.max(SHORTEST_LIST, Math.floor(PIECES_PER_SWEEP / this.#exampleCount));
    if (this.#kind === 'none' && inference === 'pieces' && listSize < labelCount)
      this.core.call.shortlistIndependentLabels(listSize);
    const isHuge =
      labelCount >= MANY_LABELS && labelCount * this.core.call.countRows(LABEL_TABLE) > MANY_PAIRS;
    // The perceptron's weights stay few, and a posterior needs them all.
    const mayChoose =
      given.pairs === undefined && kernel === undefined && (learner === 'm3n' || learner === 'crf');
    return this.#kind === 'none' && isHuge && mayChoose ? { changes: { pairs: 'seen' } } : {};
  }

  findings(): Findings {
    return this.#isRelaxed
      ? { certificate: 'relaxed', integral: this.core.call.linkedLabelsIntegralShare() }
      : {};
  }

  decode(encoded: Int32Array): string[] {
    return idsIn(encoded).map((id) => this.#labels.labels[id]);
  }

  /** In order of the predicted labels, and within one from the most in favour of it to the most against it. */
  explain({ best, terms }: Inspector): MultilabelContribution[] {
    const { labels } = this.#labels;
    const present = new Set(idsIn(best));
    const active = [...this.#edges.entries()].filter(([, ends]) => ends.every((id) => present.has(id)));
    return [...present].flatMap((id) => {
      const pairs = active
        .filter(([, ends]) => ends.includes(id))
        .flatMap(([edge, [u, v]]) =>
          terms(PAIR_TABLE, PAIR_TABLE, edge).map((term) => ({ ...term, partner: labels[u + v - id] })),
        );
      const all = [...terms(LABEL_TABLE, LABEL_TABLE, id), ...pairs].sort(
        (a, b) => b.contribution - a.contribution,
      );
      const margin = all.reduce((sum, { contribution }) => sum + contribution, 0);
      return all.map((term) => ({ label: labels[id], margin, ...term }));
    });
  }

  decodeMarginals(marginals: Float32Array): Record<string, number> {
    return labelRecords(marginals, 1, this.#labels.labels)[0];
  }

  encodeConstraints(constraints: unknown): number[] {
    return encodeConstraints(constraints, idsFrom(this.#labels));
  }

  encodeKnown(known: unknown): number[][] {
    return [encodeKnown(known, idsFrom(this.#labels))];
  }

  encodeHeldOut(output: unknown): HeldOut {
    const { labels } = this.#labels;
    const ids = Array.from(checkLabelSet(output), (label) => labels.indexOf(label)).filter((id) => id >= 0);
    return { words: encodeLimits(ids, [], ids), knownCount: labels.length };
  }

  #checkLabelCount(): void {
    const limit = MAX_LABELS[this.#kind];
    if (this.#labels.labels.length <= limit) return;
    const remedy = this.#kind === 'all' ? "'tree' or 'none'" : "'none'";
    throw new LimitError(
      `edges: '${this.#kind}' is limited to ${limit.toLocaleString('en-US')} labels, and there are more; use edges: ${remedy}`,
    );
  }

  #writeOutputs(outputs: readonly string[][]): void {
    for (const labels of outputs) {
      this.core.packet.int(labels.length);
      this.core.packet.ints(Int32Array.from(labels, (label) => this.#labels.idOf(label)).sort());
    }
  }

  #findTree(): Edge[] {
    this.#writeOutputs(this.#outputs);
    this.core.send().findLabelTree(this.#labels.labels.length);
    const ends = this.core.ints();
    return Array.from({ length: ends.length / 2 }, (_, edge) => [ends[2 * edge], ends[2 * edge + 1]]);
  }

  #setUp(): void {
    const { labels } = this.#labels;
    if (this.#kind === 'none') {
      this.core.call.setIndependentLabels(labels.length);
      return;
    }
    this.#edges = edgesOf({ edges: this.#kind }, { labels, details: this.#details });
    this.#isRelaxed = this.#kind === 'all' && labels.length > MAX_EXACT_LABELS;
    this.core.packet.ints(this.#edges.flat());
    this.core.send().setLinkedLabels(labels.length, this.#edges.length, !this.#isRelaxed);
  }
}

/** The bits that are set, ascending. */
function idsIn(words: Int32Array): number[] {
  const ids: number[] = [];
  for (let index = 0; index < words.length; index++)
    for (let bits = words[index]; bits !== 0; bits &= bits - 1)
      ids.push(32 * index + 31 - Math.clz32(bits & -bits));
  return ids;
}
