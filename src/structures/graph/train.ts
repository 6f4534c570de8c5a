import type { Core } from '../../../bindings/core';
import { InputError } from '../../../bindings/errors';
import { Purpose } from '../../../bindings/exports';
import type {
  Connectivity,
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
import { LabelSet } from '../shared/labels/label-set';
import { checkChoices } from '../shared/labels/labels';
import type { Contribution } from '../types';
import { graphEvaluator } from './evaluator';
import { explainGraph } from './explain';
import { completeGraphs } from './few-labels';
import { readOutput } from './outputs';
import { GraphCodec, graphPredictor, MAX_LABELS } from './predict';
import { tooWide } from './refusals';

const PURPOSES: Readonly<Record<Inference, number>> = {
  marginals: Purpose.answers,
  argmax: Purpose.violations,
  pieces: Purpose.violations,
  polytope: Purpose.polytope,
};

/** Graphs are large from so many edges each, and few while each has so many edges for every graph there is. */
const LARGE_EDGES = 200;
const EDGES_PER_GRAPH = 20;
/** Where the LP is needed, one sweep of `smo` in so many has inference. */
const LP_PERIOD = 6;
/** Junction trees with more entries than these, for each graph and each edge, take far longer than copying scores. */
const [SLOW_ENTRIES, SLOW_ENTRIES_PER_EDGE] = [100_000, 200];

export class GraphTrainingCodec extends GraphCodec implements TrainingCodec {
  declare protected readonly labels: LabelSet;
  #isRelaxed: boolean | undefined;
  readonly targets: LabelSet;
  #findings = (): Findings => ({});
  /** Known once there is a `plan`. */
  hasSlowInference = false;

  constructor(core: Core, options: Options, schema: Schema | null) {
    super(core, options, schema, new LabelSet(options, schema, MAX_LABELS));
    this.targets = this.labels;
  }

  addOutput(output: unknown, nodeCount: number): void {
    const { labels } = this;
    labels.addTruth(labels.isMissing(output) ? Array(nodeCount).fill(null) : this.read(output, nodeCount));
  }

  close(): Schema {
    const { nodes, edges, averaging } = this.encoder;
    this.labels.close();
    this.open();
    return {
      labels: this.labels.labels,
      dense: nodes.dense ?? [],
      resolved: averaging ? { hops: averaging.hops } : {},
      details: { edgeDense: edges.dense ?? [], ...(averaging && { keepsOwn: averaging.keepsOwn }) },
    };
  }

  connectivity(): Connectivity {
    const { graphs, edges } = this.encoder.totals;
    const { length } = this.labels.states;
    const variables = edges * length * (this.options.associative ? 1 : length);
    const isRelaxed = (): boolean => {
      // A method that the user names is to be run, which a solver on the polytope would not do.
      if (this.options.inference !== 'auto') return false;
      this.core.call.surveyGraphs(Purpose.violations);
      const [examples, relaxed, , , entries] = this.core.doubles();
      return 2 * relaxed > examples && entries <= variables;
    };
    return {
      isMonolithic: edges / graphs >= Math.max(LARGE_EDGES, EDGES_PER_GRAPH * graphs),
      variables,
      isRelaxed: () => (this.#isRelaxed ??= isRelaxed()),
    };
  }

  plan({ learner }: Options, _given: Options, inference: Inference): Plan {
    const { core, options } = this;
    core.call.surveyGraphs(PURPOSES[inference]);
    const [examples, relaxed, loopy, width, entries] = core.doubles();
    const hasLargeCliques =
      entries > Math.max(SLOW_ENTRIES * examples, SLOW_ENTRIES_PER_EDGE * this.encoder.totals.edges);
    const cutsImages = options.associative === true && this.connectivity().isMonolithic === true;
    this.hasSlowInference =
      learner === 'crf' ? hasLargeCliques && loopy < 0 : relaxed > 0 || hasLargeCliques || cutsImages;
    const cause =
      loopy < 0 || options.inference === 'loopy-bp'
        ? { why: `inference is '${options.inference}'` }
        : { why: `the graph is too wide (${tooWide(width, this.labels.states.length)})`, example: loopy };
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
    if (2 * relaxed > examples) core.call.expectCostlyInference(LP_PERIOD);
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

  explain(inspector: Inspector): Contribution[] {
    this.core.call.listEdgeSites();
    const sites = this.core.ints().slice();
    return explainGraph(inspector, this.labels.states, this.options, this.encoder.ends, sites);
  }

  encodeHeldOut(output: unknown, nodeCount: number): HeldOut {
    return this.labels.holdOut(checkChoices(this.read(output, nodeCount), nodeCount));
  }

  /** Indices are into the labels as this run declares them, which with `adapt` may not be the model's order. */
  protected override read(output: unknown, nodeCount: number): readonly unknown[] {
    const { isClosed, labels } = this.labels;
    const declared = (this.options.declared ?? this.options.labels) as string[] | undefined;
    return readOutput(output, nodeCount, declared ?? (isClosed ? labels : null));
  }
}

export const graphDefinition: Definition = {
  ...graphPredictor,
  createCodec: (core, options, schema) => new GraphTrainingCodec(core, options, schema),
  createEvaluator: graphEvaluator,
  completeExamples: completeGraphs,
  hasSlowInference: (_, codec) => !codec || (codec as GraphTrainingCodec).hasSlowInference,
  prefersSmallC: true,
};
