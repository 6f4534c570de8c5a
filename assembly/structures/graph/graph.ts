import { Parts } from '../../features/store/parts';
import { refuse } from '../../host';
import { LocalPoint } from '../../inference/lp/local-point';
import { Archive } from '../../numeric/archive';
import { Row } from '../../numeric/simd';
import { Doubles, Floats, Ints } from '../../numeric/vector';
import { Polytope } from '../polytope';
import { Labelling } from '../shared/labelling';
import { GraphDecoder } from './decoder';
import { Layout } from './layout';
import { Method, MOST_ENTRIES, Purpose } from './planner';
import { GraphPolytopes } from './polytopes';
import { Refusal } from './refusal';

/** The train half of `GraphDecoder`. Where inference is the LP, its outputs are the local polytope's points. */
export class Graph extends Labelling {
  private readonly layout: Layout;
  private readonly polytopes: GraphPolytopes;
  private readonly labelling: Ints = new Ints();
  private readonly corner: LocalPoint = new LocalPoint();
  private readonly losses: Floats = new Floats();
  private readonly piece: Parts = new Parts();
  private readonly zeros: Floats = new Floats();
  private readonly cliques: Ints = new Ints();

  constructor(private readonly graph: GraphDecoder) {
    super(graph);
    this.layout = graph.layout;
    this.polytopes = new GraphPolytopes(graph.layout);
  }

  /**
   * Chooses every example's method before training. Lists how many examples have a weight, how many of those need the
   * LP, and the first that needs loopy belief propagation for its answers or −1, with its width. Last come the
   * entries of all the junction trees that were chosen.
   */
  survey(purpose: Purpose, figures: Doubles): void {
    this.graph.planner.purpose = purpose;
    figures.zeros(5);
    figures[2] = -1;
    for (let example = 0; example < this.store.exampleCount; example++) {
      if (this.store.exampleWeights[example] == 0 || this.store.nodeCount(example) == 0) continue;
      const plan = this.graph.open(example);
      figures[0] += 1;
      const method = this.graph.bestMethod(example, plan);
      if (method == Method.Lp) figures[1] += 1;
      if (method == Method.JunctionTree) figures[4] += plan.entries;
      if (purpose != Purpose.Answers || figures[2] >= 0) continue;
      if (this.graph.planner.forMarginals(example, this.layout.network, plan) != Method.LoopyBp) continue;
      figures[2] = example;
      figures[3] = plan.width;
    }
  }

  /** How many examples had a fractional solution when they were last solved. */
  countFractional(): i32 {
    let count = 0;
    for (let example = 0; example < this.graph.plans.length; example++)
      count += i32(!this.graph.plans[example].isIntegral);
    return count;
  }

  target(example: i32, parts: Parts): void {
    const network = this.layout.open(example);
    this.listNodes(example, parts);
    for (let edge = 0; edge < network.edgeCount; edge++)
      this.listTrueEdge(edge, this.truthOf(example), parts);
  }

  violate(example: i32, scores: usize, lossScale: f32, difference: Parts, _longestPiece: i32): f64 {
    const plan = this.graph.open(example);
    const network = this.layout.network;
    difference.clear();
    if (!this.layout.setScores(scores)) return NaN;
    this.addLoss(example, this.losses.zeros(network.nodeCount * this.stride), 1);
    Row.addScaled(network.nodes, this.losses.data, lossScale, this.losses.length);
    const method = this.graph.bestMethod(example, plan);
    if (method == Method.Lp) {
      const bound = this.graph.inference.relax(network, plan, network.score(this.truthOf(example)), this.gap);
      this.listDifference(example, this.graph.inference.lp.point, difference);
      return max(0, bound);
    }
    this.graph.inference.maximise(method, network, plan, this.labelling);
    this.corner.setNodes(network, this.labelling.data);
    this.listDifference(example, this.corner, difference);
    return max(0, lossScale * difference.loss - difference.dot(this.store, scores));
  }

  /** A place is a connected component. */
  placeCount(example: i32): i32 {
    const components = this.graph.open(example).components;
    const network = this.layout.network;
    if (components.count == 0) components.find(network.nodeCount, network.ends, network.edgeCount);
    return components.count;
  }

  transfer(example: i32, archive: Archive): void {
    const plan = this.graph.open(example);
    archive.vector<i32>(plan.lpState);
    archive.vector<f32>(plan.messages);
    plan.solves = archive.int(plan.solves);
    plan.unsettled = archive.int(plan.unsettled);
    plan.isIntegral = archive.flag(plan.isIntegral);
  }

  describe(example: i32, polytope: Polytope): void {
    const cliques = this.cliquesOf(example);
    if (cliques == 0) this.polytopes.describeLocal(this.layout.network, polytope);
    else this.polytopes.describe(this.layout.network, cliques, polytope);
  }

  repair(example: i32, z: usize): void {
    const cliques = this.cliquesOf(example);
    if (cliques == 0) this.polytopes.repairLocal(this.layout.network, z);
    else this.polytopes.repair(this.layout.network, cliques, z);
  }

  /** The junction tree whose polytope is the example's, or 0 if that is the local one. */
  private cliquesOf(example: i32): usize {
    const plan = this.graph.open(example);
    const method = this.graph.bestMethod(example, plan);
    if (method == Method.JunctionTree) return plan.steps.data;
    if (method != Method.Forest) return 0;
    // The local polytope would let repeated links disagree with each other.
    const planner = this.graph.planner.junctionTrees;
    this.cliques.length = 0;
    if (!planner.plan(this.layout.network, MOST_ENTRIES, this.cliques))
      refuse(Refusal.TooWide, example, planner.width);
    return this.cliques.data;
  }

  private listEdge(edge: i32, first: i32, second: i32, amount: f32, parts: Parts): void {
    const state = this.layout.state(first, second);
    if (state >= 0) parts.add(this.layout.site(edge), state, amount);
  }

  private listTrueEdge(edge: i32, truth: usize, parts: Parts): void {
    const network = this.layout.network;
    const first = Labelling.label(truth, network.first(edge));
    this.listEdge(edge, first, Labelling.label(truth, network.second(edge)), 1, parts);
  }

  /** Lists z* − z, with a piece for each component in which they differ. */
  private listDifference(example: i32, point: LocalPoint, difference: Parts): void {
    const placeCount = this.placeCount(example);
    const nodes = this.graph.plans[example].components.nodes;
    const edges = this.graph.plans[example].components.edges;
    const truth = this.truthOf(example);
    const firstSite = this.store.firstSite(example);
    const piece = this.piece;
    this.zeros.padTo(this.store.partCount(example));
    for (let place = 0; place < placeCount; place++) {
      let loss: f64 = 0;
      piece.clear();
      for (let i = nodes.starts[place]; i < nodes.starts[place + 1]; i++) {
        const node = nodes.places[i];
        if (Graph.isRight(point, truth, node)) continue;
        piece.add(firstSite + node, Labelling.label(truth, node), 1);
        for (let label = 0; label < this.labels; label++) {
          const amount = Row.get(point.row(node), label);
          if (amount > 0) piece.add(firstSite + node, label, -amount);
        }
        loss += Row.dot(point.row(node), this.losses.at(node * this.stride), this.stride);
      }
      if (piece.count == 0) continue;
      for (let i = edges.starts[place]; i < edges.starts[place + 1]; i++)
        this.listEdgeDifference(edges.places[i], point, truth);
      piece.merge(this.store, this.zeros.data);
      difference.addAll(piece.data, piece.count, 1);
      difference.endPiece(place, place, loss);
    }
  }

  @inline
  private listEdgeDifference(edge: i32, point: LocalPoint, truth: usize): void {
    const first = this.layout.network.first(edge);
    const second = this.layout.network.second(edge);
    if (Graph.isRight(point, truth, first) && Graph.isRight(point, truth, second)) return;
    this.listTrueEdge(edge, truth, this.piece);
    const soleLabels = point.soleLabels;
    if ((soleLabels[first] | soleLabels[second]) >= 0) {
      this.listEdge(edge, soleLabels[first], soleLabels[second], -1, this.piece);
      return;
    }
    for (let i = point.starts[edge]; i < point.starts[edge + 1]; i++)
      this.listEdge(edge, point.firstLabels[i], point.secondLabels[i], -point.amounts[i], this.piece);
  }

  private static isRight(point: LocalPoint, truth: usize, node: i32): bool {
    return point.soleLabels[node] == Labelling.label(truth, node);
  }
}
