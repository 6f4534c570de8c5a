import type { Core } from '../../../bindings/core';
import { InputError, LimitError, optionError } from '../../../bindings/errors';
import { LABEL_TABLE, PAIR_TABLE } from '../../../bindings/exports';
import { sumOf } from '../../base/values';
import type {
  CostRange,
  Definition,
  Findings,
  HeldOut,
  Inference,
  Inspector,
  Options,
  Plan,
  Schema,
  TrainingCodec,
} from '../contract';
import { rangeOf } from '../shared/labels/costs';
import { LabelSet } from '../shared/labels/label-set';
import { createTextFitter, type TextFitter } from '../shared/prose/text-fitter';
import { resourceOptions } from '../shared/resources/fit';
import { SetCosts } from './costs';
import { type Edge, MAX_LABELS } from './edges';
import { createEvaluator } from './evaluator';
import { idsIn, MAX_EXACT_LABELS, MultilabelCodec, multilabelPredictor } from './predict';
import { checkLabelSet, encodeLimits } from './sets';
import type { MultilabelContribution } from './types';

/** An edge has only a constant, which many numbers would drown. */
const VARIANCE_BESIDE_EDGES = 4;
/** The compact QP holds a junction tree for every example, so it takes fewer labels than inference does. */
const MAX_EXACT_POLYTOPE_LABELS = 6;
/** A solver that keeps pieces is offered about so many wrong labels in a sweep over all examples, and at least so many of each. */
const PIECES_PER_SWEEP = 1 << 16;
const SHORTEST_LIST = 32;
/** Beyond both, the default is `pairs: 'seen'`: the optimum over all pairs is dense, and would take gigabytes. */
const MANY_LABELS = 1000;
const MANY_PAIRS = 100_000_000;

class MultilabelTrainingCodec extends MultilabelCodec implements TrainingCodec {
  declare protected readonly core: Core;
  declare protected readonly labels: LabelSet;
  declare readonly prose: TextFitter;
  readonly sparseRows: TrainingCodec['sparseRows'];
  readonly targets = this;
  readonly #outputs: string[][] = [];
  /** The outputs that follow are repeats. */
  #pricedCount = 0;
  #costs: SetCosts | undefined;
  #exampleCount = 0;

  constructor(core: Core, options: Options, schema: Schema | null) {
    super(
      core,
      options,
      schema,
      new LabelSet(options, schema, MAX_LABELS.none),
      createTextFitter(core, options, schema),
    );
    if (schema === null && options.text === undefined)
      this.sparseRows = { hasConstant: options.bias === true, hasPairs: this.kind !== 'none' };
    if (this.kind !== 'none') this.features[0].wideVariance = VARIANCE_BESIDE_EDGES;
  }

  addOutput(output: unknown): void {
    const ids = new Set(Array.from(checkLabelSet(output), (label) => this.labels.idOf(label)));
    const labels = Array.from(ids, (id) => this.labels.labels[id]);
    this.#checkLabelCount();
    this.#outputs.push(labels);
  }

  close(): Schema {
    this.labels.close();
    const { labels } = this.labels;
    if (labels.length === 0) throw new InputError('every output is empty, so there is no label to learn');
    this.#exampleCount = this.#outputs.length;
    if (this.kind === 'tree') this.details ??= { tree: this.#findTree() };
    this.open();
    const details = this.details && { details: this.details };
    return { labels, dense: this.features[0].dense ?? [], resolved: {}, ...details };
  }

  mistakeCosts(costs: Options): number[] {
    this.#costs ??= new SetCosts(costs);
    this.#pricedCount = this.#outputs.length;
    return this.#costs.of(this.#outputs[this.#outputs.length - 1]);
  }

  sendTargets(): CostRange | undefined {
    const rows = this.#costs?.rows(this.labels.labels) ?? [];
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
      .map((label) => this.labels.idOf(label));
    const total = sumOf(spurious) + sumOf(ids.map((id) => missed[id] - spurious[id])) / this.#pricedCount;
    return rangeOf([...missed, ...spurious], total / spurious.length);
  }

  plan({ learner, kernel }: Options, given: Options, inference: Inference): Plan {
    const labelCount = this.labels.labels.length;
    if (this.isRelaxed && inference === 'marginals') {
      throw optionError(
        `${learner === 'crf' ? 'the learner crf' : 'this solver'} needs exact marginals, which edges: 'all' has for up ` +
          `to ${MAX_EXACT_LABELS} labels, and there are ${labelCount}; use edges: 'tree', or the default learner and solver`,
      );
    }
    if (this.kind === 'all' && inference === 'polytope' && labelCount > MAX_EXACT_POLYTOPE_LABELS) {
      this.isRelaxed = true;
      this.core.call.relaxLinkedLabels();
    }
    const listSize = Math.max(SHORTEST_LIST, Math.floor(PIECES_PER_SWEEP / this.#exampleCount));
    if (this.kind === 'none' && inference === 'pieces' && listSize < labelCount)
      this.core.call.shortlistIndependentLabels(listSize);
    const isHuge =
      labelCount >= MANY_LABELS && labelCount * this.core.call.countRows(LABEL_TABLE) > MANY_PAIRS;
    // The perceptron's weights stay few, and a posterior needs them all.
    const mayChoose =
      given.pairs === undefined && kernel === undefined && (learner === 'm3n' || learner === 'crf');
    return this.kind === 'none' && isHuge && mayChoose ? { changes: { pairs: 'seen' } } : {};
  }

  findings(): Findings {
    return this.isRelaxed
      ? { certificate: 'relaxed', integral: this.core.call.linkedLabelsIntegralShare() }
      : {};
  }

  /** In order of the predicted labels, and within one from the most in favour of it to the most against it. */
  explain({ best, terms }: Inspector): MultilabelContribution[] {
    const { labels } = this.labels;
    const present = new Set(idsIn(best));
    const active = [...this.edges.entries()].filter(([, ends]) => ends.every((id) => present.has(id)));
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

  encodeHeldOut(output: unknown): HeldOut {
    const { labels } = this.labels;
    const ids = Array.from(checkLabelSet(output), (label) => labels.indexOf(label)).filter((id) => id >= 0);
    return { words: encodeLimits(ids, [], ids), knownCount: labels.length };
  }

  #checkLabelCount(): void {
    const limit = MAX_LABELS[this.kind];
    if (this.labels.labels.length <= limit) return;
    const remedy = this.kind === 'all' ? "'tree' or 'none'" : "'none'";
    throw new LimitError(
      `edges: '${this.kind}' is limited to ${limit.toLocaleString('en-US')} labels, and there are more; use edges: ${remedy}`,
    );
  }

  #writeOutputs(outputs: readonly string[][]): void {
    for (const labels of outputs) {
      this.core.packet.int(labels.length);
      this.core.packet.ints(Int32Array.from(labels, (label) => this.labels.idOf(label)).sort());
    }
  }

  #findTree(): Edge[] {
    this.#writeOutputs(this.#outputs);
    this.core.send().findLabelTree(this.labels.labels.length);
    const ends = this.core.ints();
    return Array.from({ length: ends.length / 2 }, (_, edge) => [ends[2 * edge], ends[2 * edge + 1]]);
  }
}

export const multilabelDefinition: Definition = {
  ...multilabelPredictor,
  options: { ...multilabelPredictor.options, ...resourceOptions },
  createCodec: (core, options, schema) => new MultilabelTrainingCodec(core, options, schema),
  createEvaluator,
  classesOf: (output) => [output].flat(),
};
