// The relaxation of relaxation.ts for a pairwise network: the local polytope, with a factor for each edge.
// A link is one end of an edge, numbered 2·edge and 2·edge + 1.

import { Incidence } from '../../numeric/incidence';
import { floatCount } from '../../numeric/memory';
import { Quad, Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { Network } from '../network/network';
import { blend } from '../shared/rows';
import { BranchAndBound } from './branch-and-bound';
import { EdgeProblem } from './edge-problem';
import { LocalPoint } from './local-point';
import { NetworkBranching } from './network-branching';
import { NetworkRounding } from './network-rounding';
import { Pairs } from './pairs';
import { ROUNDING_ERROR, SETTLED } from './relaxation';
import { TypicalSize } from './typical-size';

/** The first penalty, as a share of the typical difference within a table. */
const FIRST_PENALTY: f64 = 0.5;
const SAMPLED_EDGES = 8;
/** Marginals up to the size of the typical disagreement are dropped from the point, but none above this. */
const MAX_SNAP: f64 = 0.02;

/** A node has moved, so its edges must be solved again; or one of its edges has, so it must be averaged again. */
const MOVED = 1;
const STALE = 2;

/**
 * LP-relaxed MAP. Make one and reuse it: set `tolerance`, `relativeTolerance` and `maxIterations`, call `solve`, and
 * read `bound`, `point`, `value`, `labelling`, `labellingScore` and `isIntegral`, which `Relaxation` describes. Then
 * `search(budget)` goes on to the exact answer. At most 32,764 labels.
 */
export class NetworkLp extends BranchAndBound {
  /**
   * An exactly feasible point, whose score is `value`: the repaired iterate, or `labelling` if that is as good. Only if
   * `value` is −∞ is it void: then there is no labelling (`bound` is −∞), or forbidden pairs hid every one.
   */
  readonly point: LocalPoint = new LocalPoint();

  protected network: Network = new Network();
  protected stride: i32 = 0;
  private pairWords: i32 = 0;
  protected readonly links: Incidence = new Incidence();
  private readonly problem: EdgeProblem = new EdgeProblem();
  private readonly branching: NetworkBranching = new NetworkBranching();
  private readonly rounding: NetworkRounding = new NetworkRounding();
  private readonly sizes: TypicalSize = new TypicalSize();
  /** By node: p; in a search, the mean of its x; and MOVED or STALE. */
  private readonly consensus: Floats = new Floats();
  private readonly means: Floats = new Floats();
  private readonly flags: Ints = new Ints();
  /** By link: λ and x. */
  protected readonly multipliers: Floats = new Floats();
  private readonly marginals: Floats = new Floats();
  /** The anchor's p and λ. */
  private readonly anchorConsensus: Floats = new Floats();
  private readonly anchorMultipliers: Floats = new Floats();
  /** By edge. */
  private readonly pairs: Ints = new Ints();
  private readonly scratch: Floats = new Floats();

  /**
   * Solves the relaxation and returns `bound`. `state` is a warm start, which the caller keeps for each network: empty
   * at first, and then as the last call left it, with 2·stride + 3 words or a few more for each edge. The scores may
   * change freely between calls, but not the nodes, edges and labels. Without one, solving starts cold.
   */
  solve(network: Network, state: Ints | null = null): f64 {
    this.prepare(network);
    this.relax(state);
    if (this.isIntegral || this.labellingScore >= this.value) {
      const soleLabels = this.point.soleLabels;
      const bytes = Row.bytes(network.nodeCount);
      if (this.bound == -Infinity || memory.compare(soleLabels.data, this.labelling.data, bytes) != 0)
        this.point.setLabelling(network, this.labelling.data);
      this.value = this.labellingScore;
    }
    return this.bound;
  }

  protected prepare(network: Network): void {
    const stride = network.stride;
    this.network = network;
    this.stride = stride;
    this.pairWords = Pairs.words(network.labels);
    this.sweepWork = max(1, network.edgeCount);
    this.links.index(network.ends, 2 * network.edgeCount, network.nodeCount);
    this.problem.prepare(network.labels, network.isAssociative);
    this.labelling.zeros(network.nodeCount);
    this.flags.resize(network.nodeCount);
    this.consensus.resize(network.nodeCount * stride);
    this.pairs.resize(floatCount(<i64>network.edgeCount * this.pairWords));
    this.multipliers.zeros(floatCount(<i64>network.edgeCount * 2 * stride));
    this.marginals.resize(this.multipliers.length);
    this.scratch.resize(stride);
    for (let edge = 0; edge < network.edgeCount; edge++) store<i32>(this.pairsOf(edge), 0);
    this.penalty = FIRST_PENALTY * this.typicalDifference();
    this.reopen();
  }

  /** Between neighbouring entries of a few tables. */
  private typicalDifference(): f64 {
    const network = this.network;
    const labels = network.labels;
    for (let edge = 0; edge < network.edgeCount; edge += 1 + network.edgeCount / SAMPLED_EDGES) {
      for (let label = 0, last = labels - 1; label < labels; last = label++)
        this.sizes.add(abs(network.edgeScore(edge, label, label) - network.edgeScore(edge, label, last)));
    }
    return this.sizes.take();
  }

  protected savedWords(): i32 {
    let words = this.multipliers.length;
    for (let edge = 0; edge < this.network.edgeCount; edge++)
      words += 1 + 2 * Pairs.count(this.pairsOf(edge));
    return words;
  }

  protected save(target: usize): void {
    memory.copy(target, this.multipliers.data, Row.bytes(this.multipliers.length));
    target += Row.bytes(this.multipliers.length);
    for (let edge = 0; edge < this.network.edgeCount; edge++)
      target += Pairs.copy(target, this.pairsOf(edge));
  }

  protected load(source: usize): void {
    this.multipliers.copyOf(source, this.multipliers.length);
    source += Row.bytes(this.multipliers.length);
    for (let edge = 0; edge < this.network.edgeCount; edge++)
      source += Pairs.copy(this.pairsOf(edge), source);
  }

  protected pairsOf(edge: i32): usize {
    return this.pairs.at(edge * this.pairWords);
  }

  protected reopen(): void {
    this.branching.reopen(this.network);
  }

  protected decide(choice: i32, isTaken: bool): void {
    this.branching.decide(choice, isTaken);
  }

  protected restart(): bool {
    const network = this.network;
    const stride = this.stride;
    for (let node = 0; node < network.nodeCount; node++) if (!this.shareScores(node)) return false;
    for (let edge = 0; edge < network.edgeCount; edge++) if (!this.restartEdge(edge)) return false;
    for (let node = 0; node < network.nodeCount; node++) {
      this.average(node, this.consensus.at(node * stride));
      this.flags[node] = MOVED;
    }
    return true;
  }

  /** Makes a node's multipliers sum to its scores less their maximum. Returns false unless that is finite. */
  private shareScores(node: i32): bool {
    const stride = this.stride;
    const links = this.links;
    const scores = this.branching.permitted(node, this.scratch.data);
    const top = Row.max(scores, stride);
    const start = links.starts[node];
    const end = links.starts[node + 1];
    const none = f32x4.splat(-Infinity);
    for (let label = 0; label < stride; label += 4) {
      const quad = v128.load(scores + Row.bytes(label));
      let rest = f32x4.sub(quad, f32x4.splat(top));
      for (let i = start; i < end; i++)
        rest = f32x4.sub(rest, v128.load(this.multipliers.at(links.places[i] * stride + label)));
      const share = v128.and(f32x4.div(rest, f32x4.splat(<f32>(end - start))), f32x4.gt(quad, none));
      for (let i = start; i < end; i++) {
        const multiplier = this.multipliers.at(links.places[i] * stride + label);
        v128.store(multiplier, f32x4.add(v128.load(multiplier), share));
      }
    }
    return isFinite(top);
  }

  /** Gives the edge's problem λ + pull·p, with the masks. */
  @inline
  private loadEdge(edge: i32, pull: f32): usize {
    const stride = this.stride;
    const bytes = Row.bytes(stride);
    const linear = this.problem.linear.data;
    const multipliers = this.multipliers.at(2 * edge * stride);
    const first = Row.bytes(this.network.first(edge) * stride);
    const second = Row.bytes(this.network.second(edge) * stride);
    const masks = this.branching.masks.data;
    const consensus = this.consensus.data;
    for (let at: usize = 0; at < bytes; at += 16) {
      let one = f32x4.add(v128.load(multipliers + at), v128.load(masks + first + at));
      let other = f32x4.add(v128.load(multipliers + bytes + at), v128.load(masks + second + at));
      if (pull != 0) {
        one = Quad.addProduct(one, f32x4.splat(pull), v128.load(consensus + first + at));
        other = Quad.addProduct(other, f32x4.splat(pull), v128.load(consensus + second + at));
      }
      v128.store(linear + at, one);
      v128.store(linear + bytes + at, other);
    }
    return linear;
  }

  /** Keeps the edge's pairs if all are permitted, and else starts from its best. Returns false if it has none. */
  private restartEdge(edge: i32): bool {
    const problem = this.problem;
    const table = this.network.table(edge);
    const pairs = this.pairsOf(edge);
    const linear = this.loadEdge(edge, 0);
    let sum: f32 = Pairs.count(pairs) > 0 ? 0 : -Infinity;
    for (let pair = Pairs.at(pairs, 0); pair < Pairs.end(pairs); pair += 8) {
      const leaf = Pairs.leaf(pair);
      const parent = Pairs.parent(pair);
      sum += problem.score(table, leaf, parent) + Row.get(linear, leaf) + Row.get(linear, parent);
    }
    if (!isFinite(sum)) {
      store<i32>(pairs, 0);
      if (!isFinite(problem.best(table, linear))) return false;
      problem.findFirst(table, linear);
      Pairs.add(pairs, problem.first, problem.second, 1);
    }
    Pairs.writeMarginals(pairs, this.marginals.at(2 * edge * this.stride), 2 * this.stride);
    return true;
  }

  /** Writes the mean of a node's marginals over its links, or its best label if it has none. */
  private average(node: i32, mean: usize): void {
    const stride = this.stride;
    const links = this.links;
    const start = links.starts[node];
    const end = links.starts[node + 1];
    if (start == end) {
      const scores = this.branching.permitted(node, this.scratch.data);
      const best = Row.indexOf(scores, Row.max(scores, stride));
      Row.fill(mean, 0, stride);
      Row.set(mean, best, 1);
      return;
    }
    for (let label = 0; label < stride; label += 4) {
      let sum = f32x4.splat(0);
      for (let i = start; i < end; i++)
        sum = f32x4.add(sum, v128.load(this.marginals.at(links.places[i] * stride + label)));
      v128.store(mean + Row.bytes(label), f32x4.div(sum, f32x4.splat(<f32>(end - start))));
    }
  }

  /** Only what is next to a change is visited, and near the optimum that is usually a small part of the graph. */
  protected iterate(): void {
    const network = this.network;
    const flags = this.flags;
    const penalty = <f32>this.penalty;
    let solved = 0;
    for (let edge = 0; edge < network.edgeCount; edge++) {
      const first = network.first(edge);
      const second = network.second(edge);
      if (((flags[first] | flags[second]) & MOVED) == 0) continue;
      solved++;
      this.loadEdge(edge, penalty);
      const marginals = this.marginals.at(2 * edge * this.stride);
      if (!this.problem.solve(network.table(edge), this.pairsOf(edge), marginals, penalty)) continue;
      flags[first] |= STALE;
      flags[second] |= STALE;
    }
    this.work += solved;
    this.disagreement = this.movement = 0;
    for (let node = 0; node < network.nodeCount; node++)
      if (flags[node] != 0) flags[node] = this.updateNode(node, penalty) ? MOVED : 0;
  }

  protected anchor(): void {
    this.anchorConsensus.copy(this.consensus);
    this.anchorMultipliers.copy(this.multipliers);
  }

  /** Steps p and λ, and says whether they moved. */
  private updateNode(node: i32, penalty: f32): bool {
    const stride = this.stride;
    const links = this.links;
    const start = links.starts[node];
    const end = links.starts[node + 1];
    const means = this.scratch.data;
    const consensus = this.consensus.at(node * stride);
    const step = f32x4.splat(-this.step * penalty);
    let disagreements = f32x4.splat(0);
    let movements = f32x4.splat(0);
    this.average(node, means);
    for (let label = 0; label < stride; label += 4) {
      const mean = v128.load(means + Row.bytes(label));
      for (let i = start; i < end; i++) {
        const index = links.places[i] * stride + label;
        const excess = f32x4.sub(v128.load(this.marginals.at(index)), mean);
        const multiplier = this.multipliers.at(index);
        v128.store(multiplier, Quad.addProduct(v128.load(multiplier), step, excess));
        disagreements = Quad.addProduct(disagreements, excess, excess);
      }
      const change = f32x4.sub(mean, v128.load(consensus + Row.bytes(label)));
      movements = Quad.addProduct(movements, change, change);
    }
    const disagreement = Quad.sum(disagreements);
    const movement = Quad.sum(movements) * <f32>(end - start);
    // Where all agree, an overshoot would only make p oscillate.
    const overshoot = f32x4.splat(disagreement == 0 ? 0 : this.step - 1);
    for (let at: usize = 0; at < Row.bytes(stride); at += 16) {
      const mean = v128.load(means + at);
      v128.store(
        consensus + at,
        Quad.addProduct(mean, overshoot, f32x4.sub(mean, v128.load(consensus + at))),
      );
    }
    if (disagreement + movement <= SETTLED * <f32>(end - start)) return false;
    if (this.pullBack > 0) {
      blend(consensus, this.anchorConsensus.at(node * stride), this.pullBack, stride);
      for (let i = start; i < end; i++) {
        const index = links.places[i] * stride;
        blend(this.multipliers.at(index), this.anchorMultipliers.at(index), this.pullBack, stride);
      }
    }
    this.disagreement += disagreement;
    this.movement += movement;
    return true;
  }

  /** Each node adds the most that its multipliers leave of its scores, so the bound holds whatever they sum to. */
  protected dualValue(): f64 {
    const network = this.network;
    const stride = this.stride;
    const links = this.links;
    let sum: f64 = 0;
    let size: f64 = 0;
    for (let node = 0; node < network.nodeCount; node++) {
      // Rounding errors pile up over a long run.
      if (this.iterations > 64) this.shareScores(node);
      const scores = this.branching.permitted(node, this.scratch.data);
      let tops = f64x2.splat(-Infinity);
      for (let label = 0; label < stride; label += 4) {
        let low = Quad.low(v128.load(scores + Row.bytes(label)));
        let high = Quad.high(v128.load(scores + Row.bytes(label)));
        for (let i = links.starts[node]; i < links.starts[node + 1]; i++) {
          const multiplier = v128.load(this.multipliers.at(links.places[i] * stride + label));
          low = f64x2.sub(low, Quad.low(multiplier));
          high = f64x2.sub(high, Quad.high(multiplier));
        }
        tops = f64x2.pmax(tops, f64x2.pmax(low, high));
      }
      sum += Quad.wideMax(tops);
    }
    for (let edge = 0; edge < network.edgeCount; edge++) {
      const linear = this.loadEdge(edge, 0);
      const top = this.problem.exactBest(network.table(edge), linear);
      const head = Pairs.at(this.pairsOf(edge), 0);
      sum += top;
      size += abs(top) + abs(Row.get(linear, Pairs.leaf(head))) + abs(Row.get(linear, Pairs.parent(head)));
    }
    this.noise = ROUNDING_ERROR * size + 1e-12 * abs(sum);
    return sum;
  }

  protected primalValue(): f64 {
    const network = this.network;
    const point = this.point;
    const least = <f32>min(MAX_SNAP, 1e-6 + Math.sqrt(this.disagreement / (2 * this.sweepWork)));
    point.begin(network);
    for (let node = 0; node < network.nodeCount; node++) {
      this.average(node, this.scratch.data);
      point.addNode(node, this.scratch.data, least);
    }
    for (let edge = 0; edge < network.edgeCount; edge++) {
      if (point.addSoleEdge(edge)) continue;
      point.openEdge(edge);
      if (network.isAssociative)
        for (let label = 0; label < network.labels; label++) point.offer(label, label);
      else {
        // In peeling order, the marginals of the ends decide each pair's weight.
        const pairs = this.pairsOf(edge);
        for (let pair = Pairs.at(pairs, 0); pair < Pairs.end(pairs); pair += 8)
          point.offer(Pairs.first(pair), Pairs.second(pair) - this.stride);
      }
      point.closeEdge(edge);
    }
    return point.value;
  }

  protected round(): void {
    const point = this.point;
    const rounding = this.rounding;
    const score = point.isIntegral
      ? point.value
      : rounding.run(this.network, this.links, point, this.multipliers.data, <f32>this.penalty);
    if (score <= this.labellingScore) return;
    this.labellingScore = score;
    this.labelling.copy(point.isIntegral ? point.soleLabels : rounding.labelling);
  }

  protected lowestScore(): f64 {
    return this.network.lowestScore();
  }

  protected openChoice(): i32 {
    const means = this.means.resize(this.consensus.length);
    for (let node = 0; node < this.network.nodeCount; node++)
      this.average(node, means + Row.bytes(node * this.stride));
    return this.branching.choose(this.links, this.problem, this.pairs.data, means, this.penalty);
  }
}
