import type { Core } from '../../../bindings/core';
import { InputError, optionError } from '../../../bindings/errors';
import { GraphMethod, Pairing, Purpose } from '../../../bindings/exports';
import type {
  Connectivity,
  CostRange,
  Findings,
  HeldOut,
  Inference,
  Inspector,
  Known,
  Options,
  Plan,
  Schema,
  TrainingCodec,
} from '../contract';
import type { FeatureWriter } from '../shared/features/writer';
import {
  checkKeys,
  encodeChoices,
  idsFrom,
  readChainConstraints,
  readChoices,
} from '../shared/labels/constraints';
import { LabelSet } from '../shared/labels/label-set';
import { checkChoices } from '../shared/labels/labels';
import type { Contribution } from '../types';
import { connectivityOf } from './connectivity';
import { GraphEncoder } from './encoder';
import { explainGraph } from './explain';
import { areIndices, decodeMarginals, decodeOutput, readOutput } from './outputs';
import { refusalError, tooWide } from './refusals';

const PURPOSES: Readonly<Record<Inference, number>> = {
  marginals: Purpose.answers,
  argmax: Purpose.violations,
  pieces: Purpose.violations,
  polytope: Purpose.polytope,
};

/** Each edge costs time in the square of this. */
const MAX_LABELS = 1000;

const pairingOf = ({ associative, directed }: Options): number =>
  associative ? Pairing.equal : Pairing[directed ? 'ordered' : 'unordered'];

export function checkInference({ inference, associative }: Options): void {
  if (associative || (inference !== 'min-cut' && inference !== 'alpha-expansion')) return;
  throw optionError(`inference: '${inference}' needs associative: true`);
}

export class GraphCodec implements TrainingCodec {
  readonly #labels: LabelSet;
  readonly #encoder: GraphEncoder;
  #isTraining = false;
  #findings = (): Findings => ({});

  constructor(
    private readonly core: Core,
    private readonly options: Options,
    schema: Schema | null,
  ) {
    checkInference(options);
    this.#labels = LabelSet.of(options, schema, MAX_LABELS);
    this.#encoder = new GraphEncoder(core, options.bias as boolean, options.associative as boolean, schema);
    core.onRefusal = (reason, index, figure): never => {
      const example = this.#isTraining ? index : undefined;
      throw refusalError(reason, { edge: index, example, figure }, this.#labels.states.length);
    };
  }

  get features(): readonly FeatureWriter[] {
    return [this.#encoder.nodes, this.#encoder.edges];
  }

  addInput(input: unknown): number {
    return this.#encoder.add(input);
  }

  addOutput(output: unknown, nodeCount: number): void {
    this.#labels.addTruth(
      this.#labels.isMissing(output) ? Array(nodeCount).fill(null) : this.#read(output, nodeCount),
    );
  }

  knowledge(): Iterable<Known> {
    return this.#labels.knowledge(false);
  }

  close(): Schema {
    const { nodes, edges } = this.#encoder;
    this.#isTraining = true;
    this.open();
    return {
      labels: this.#labels.labels,
      dense: nodes.dense ?? [],
      resolved: {},
      details: { edgeDense: edges.dense ?? [] },
    };
  }

  open(): void {
    const { options } = this;
    this.#labels.close();
    const { length } = this.#labels.states;
    if (options.inference === 'min-cut' && length > 2) {
      throw optionError(
        `inference: 'min-cut' takes two labels, and there are ${length}; use 'auto' or 'alpha-expansion'`,
      );
    }
    this.core.call.setGraph(
      length,
      pairingOf(options),
      GraphMethod[options.inference as keyof typeof GraphMethod],
    );
  }

  mistakeCosts(costs: Options): number[] {
    return this.#labels.mistakeCosts(costs);
  }

  sendTargets(): CostRange | undefined {
    return this.#labels.sendTargets(this.core);
  }

  connectivity(): Connectivity {
    return connectivityOf(
      this.#encoder.totals,
      this.#labels.states.length,
      this.options.associative === true,
    );
  }

  plan({ learner }: Options, _given: Options, inference: Inference): Plan {
    const { core, options } = this;
    core.call.surveyGraphs(PURPOSES[inference]);
    const [examples, relaxed, loopy, width] = core.doubles();
    const cause =
      loopy < 0 || options.inference === 'loopy-bp'
        ? { why: `inference is '${options.inference}'` }
        : { why: `the graph is too wide (${tooWide(width, this.#labels.states.length)})`, example: loopy };
    const needs = options.associative ? (['nonNegative'] as const) : [];
    if (learner === 'crf') {
      if (loopy < 0) return { restriction: { needs } };
      this.#findings = () => ({ certificate: 'none' });
      return { restriction: { ...cause, needs: [...needs, 'loopy'] } };
    }
    if (inference === 'marginals' && (loopy >= 0 || relaxed > 0)) {
      const reason = `${cause.why}, but this solver needs exact inference; leave solver out`;
      throw new InputError(reason, { example: cause.example }, 'option');
    }
    if (2 * relaxed > examples) core.call.expectCostlyInference();
    if (relaxed > 0)
      this.#findings = () => ({
        certificate: 'relaxed',
        integral: 1 - core.call.countFractionalGraphs() / examples,
      });
    return { restriction: { needs } };
  }

  findings(): Findings {
    return this.#findings();
  }

  decode(encoded: Int32Array, constraints?: unknown): string[] | Int32Array {
    return decodeOutput(encoded, this.#labels, constraints);
  }

  explain(inspector: Inspector): Contribution[] {
    this.core.call.listEdgeSites();
    return explainGraph(
      inspector,
      this.#labels.states,
      this.options,
      this.#encoder.ends,
      this.core.ints().slice(),
    );
  }

  decodeMarginals(marginals: Float32Array, nodeCount: number, constraints?: unknown): unknown {
    return decodeMarginals(marginals, nodeCount, this.#labels, constraints);
  }

  encodeConstraints(constraints: unknown, nodeCount: number): number[] {
    const checked = checkKeys(constraints, ['allowed', 'as'], 'the constraints');
    return encodeChoices(
      readChainConstraints(checked, nodeCount, idsFrom(this.#labels)).choices,
      [],
      this.#labels.perLabel,
    );
  }

  encodeKnown(known: unknown, nodeCount: number): number[][] {
    const choices = areIndices(known) ? this.#read(known, nodeCount) : known;
    return [
      encodeChoices(
        readChoices(choices, nodeCount, idsFrom(this.#labels), 'the known output'),
        [],
        this.#labels.perLabel,
      ),
    ];
  }

  /** Leaves open each label that the model does not have. */
  encodeHeldOut(output: unknown, nodeCount: number): HeldOut {
    const { labels } = this.#labels;
    const ids = checkChoices(this.#read(output, nodeCount), nodeCount).map((label) =>
      labels.indexOf(label as string),
    );
    const choices = ids.flatMap((id, node): [number, number[]][] => (id < 0 ? [] : [[node, [id]]]));
    return { words: encodeChoices(choices, [], this.#labels.perLabel), knownCount: choices.length };
  }

  /** Indices are into the labels as this run declares them, which with `adapt` may not be the model's order. */
  #read(output: unknown, nodeCount: number): readonly unknown[] {
    const { isClosed, labels } = this.#labels;
    return readOutput(
      output,
      nodeCount,
      ((this.options.declared ?? this.options.labels) as string[] | undefined) ?? (isClosed ? labels : null),
    );
  }
}
