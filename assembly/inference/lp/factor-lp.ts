// The relaxation of relaxation.ts for any factor graph. Factors agree on indicators, each of one state of a variable.

import { Doubles, Ints } from '../../numeric/vector';
import { BranchAndBound } from './branch-and-bound';
import { CountFactor } from './count-factor';
import { Decisions, Factor, OPEN } from './factor';
import { FactorRounding } from './factor-rounding';
import { ROUNDING_ERROR, SETTLED } from './relaxation';
import { TypicalSize } from './typical-size';

/** The first penalty, as a share of the typical score. */
const FIRST_PENALTY: f64 = 0.5;
/** A cold start solves each factor with this share of the penalty, which gives nearly its argmax. */
const COLD_SHARE: f64 = 1e-3;

/**
 * LP-relaxed MAP on a factor graph. Make one and reuse it:
 *
 *     lp.clear();
 *     const arc = lp.addBinary(score);                       // and so on
 *     lp.link(arc); lp.link(otherArc); lp.addFactor(tree);   // an ArgmaxFactor, a CountFactor or a TableFactor
 *     lp.solve();
 *
 * `Relaxation` describes the settings and results. `bound` is valid at any iterate. The factors agree only in the limit,
 * so `value` is no certificate: it is the iterate's score, less an estimate of what the disagreement is worth. `means`
 * and each ArgmaxFactor's distribution are what a feasible point is built from.
 *
 * A subclass that knows its factors may override `primalValue`, to build such a point and return its score (call
 * `super.primalValue()` first if it needs `means`), and `round`, to raise `labellingScore` and keep a labelling in its
 * own way. The built-in rounding needs `Factor.score`. `search` works with either, given that `round` finds the
 * labelling of an integral point.
 */
export class FactorLp extends BranchAndBound {
  readonly graph: Decisions = new Decisions();
  /** By indicator: θ, and the mean of its factors' marginals as of the last `primalValue`. */
  readonly scores: Doubles = new Doubles();
  readonly means: Doubles = new Doubles();

  /** By indicator: p, and whether to update it. */
  protected readonly consensus: Doubles = new Doubles();
  protected readonly isStale: Ints = new Ints();
  /** By link: λ and x. */
  protected readonly multipliers: Doubles = new Doubles();
  protected readonly marginals: Doubles = new Doubles();
  /** The anchor's p and λ. */
  private readonly anchorConsensus: Doubles = new Doubles();
  private readonly anchorMultipliers: Doubles = new Doubles();
  /** By factor. */
  protected readonly isAwake: Ints = new Ints();
  private readonly costs: Doubles = new Doubles();

  private readonly linear: Doubles = new Doubles();
  private readonly previous: Doubles = new Doubles();
  /** Variables and states, in turn. */
  private readonly forbidden: Ints = new Ints();
  /** Kept from problem to problem. */
  private readonly oneOfs: CountFactor[] = [];
  private oneOfCount: i32 = 0;
  private readonly rounding: FactorRounding = new FactorRounding();
  private readonly sizes: TypicalSize = new TypicalSize();
  /** The length of the trail before any choice. */
  private rootMark: i32 = 0;
  private isCold: bool = true;

  clear(): void {
    this.graph.clear();
    this.scores.length = this.forbidden.length = this.oneOfCount = 0;
  }

  /** Adds a variable that scores `score`, a finite number, in state 1 and 0 in state 0. Returns its indicator. */
  addBinary(score: f64): i32 {
    const indicator = this.graph.firstIndicators[this.addVariable(2)];
    this.scores[indicator] = score;
    return indicator;
  }

  /** Adds a variable whose indicators score 0, and returns its number. Links may not be waiting for their factor. */
  addVariable(states: i32): i32 {
    const graph = this.graph;
    const variable = graph.stateCounts.length;
    graph.stateCounts.push(states);
    graph.firstIndicators.push(graph.values.length);
    for (let i = graph.indicatorCount(variable); i > 0; i--) {
      graph.variables.push(variable);
      graph.values.push(OPEN);
      this.scores.push(0);
    }
    if (states == 2) return variable;
    if (this.oneOfCount == this.oneOfs.length) this.oneOfs.push(new CountFactor(graph));
    const oneOf = this.oneOfs[this.oneOfCount++];
    oneOf.least = oneOf.most = 1;
    this.linkVariable(variable);
    this.addFactor(oneOf);
    return variable;
  }

  forbid(variable: i32, state: i32): void {
    this.forbidden.push(variable);
    this.forbidden.push(state);
  }

  /** Gives the next factor a link to an indicator. */
  link(indicator: i32): void {
    this.graph.indicators.push(indicator);
  }

  linkVariable(variable: i32): void {
    for (let i = 0; i < this.graph.indicatorCount(variable); i++)
      this.link(this.graph.firstIndicators[variable] + i);
  }

  /** Adds a factor with the links made since the last one. It is the caller's, and may be in a problem only once. */
  addFactor(factor: Factor): void {
    const graph = this.graph;
    factor.start = graph.owners.length;
    factor.size = graph.indicators.length - factor.start;
    while (graph.owners.length < graph.indicators.length) graph.owners.push(graph.factors.length);
    graph.factors.push(factor);
    factor.reset();
  }

  /** Solves the relaxation, once for each problem built, and returns `bound`. */
  solve(): f64 {
    const graph = this.graph;
    const count = graph.values.length;
    graph.close();
    this.labelling.zeros(graph.stateCounts.length);
    this.means.zeros(count);
    this.consensus.zeros(count);
    this.isStale.zeros(count);
    this.multipliers.zeros(graph.indicators.length);
    this.marginals.zeros(graph.indicators.length);
    this.isAwake.resize(graph.factors.length);
    this.costs.length = 0;
    this.sweepWork = 1 + <f64>count / 16;
    for (let factor = 0; factor < graph.factors.length; factor++) {
      this.costs.push(graph.factors[factor].cost());
      this.sweepWork += this.costs[factor];
      this.sizes.add(<f32>-graph.factors[factor].lowestScore());
    }
    for (let indicator = 0; indicator < count; indicator++) this.sizes.add(<f32>abs(this.scores[indicator]));
    this.penalty = FIRST_PENALTY * this.sizes.take();
    for (let i = 0; i < this.forbidden.length; i += 2)
      graph.decideState(this.forbidden[i], this.forbidden[i + 1], false);
    graph.propagate();
    this.rootMark = graph.trail.length;
    this.isCold = true;
    this.relax(null);
    return this.bound;
  }

  protected savedWords(): i32 {
    return this.multipliers.length + this.consensus.length;
  }

  protected save(target: usize): void {
    for (let i = 0; i < this.multipliers.length; i++, target += 4)
      store<f32>(target, <f32>this.multipliers[i]);
    for (let i = 0; i < this.consensus.length; i++, target += 4) store<f32>(target, <f32>this.consensus[i]);
  }

  protected load(source: usize): void {
    for (let i = 0; i < this.multipliers.length; i++, source += 4) this.multipliers[i] = load<f32>(source);
    for (let i = 0; i < this.consensus.length; i++, source += 4) this.consensus[i] = load<f32>(source);
    this.isCold = false;
  }

  protected reopen(): void {
    this.graph.undo(this.rootMark);
  }

  /** A choice is an indicator, times 2, plus the value to try first. */
  protected decide(choice: i32, isTaken: bool): void {
    this.graph.decide(choice >> 1, (choice & 1) ^ i32(!isTaken));
  }

  protected restart(): bool {
    const graph = this.graph;
    const links = graph.links;
    if (!graph.propagate()) return false;
    for (let indicator = 0; indicator < this.scores.length; indicator++) {
      this.isStale[indicator] = 1;
      if (graph.values[indicator] != OPEN) {
        this.consensus[indicator] = graph.values[indicator];
        continue;
      }
      const share = this.unshared(indicator) / <f64>links.degree(indicator);
      for (let i = links.starts[indicator]; i < links.starts[indicator + 1]; i++)
        this.multipliers[links.places[i]] += share;
    }
    for (let index = 0; index < graph.factors.length; index++) {
      const factor = graph.factors[index];
      const start = factor.start;
      this.isAwake[index] = 1;
      factor.restart(graph);
      if (this.isCold)
        factor.solve(this.multipliers.at(start), COLD_SHARE * this.penalty, this.marginals.at(start));
    }
    for (let indicator = 0; this.isCold && indicator < this.scores.length; indicator++)
      this.consensus[indicator] = this.mean(indicator);
    this.isCold = false;
    return true;
  }

  /** θ − Σλ */
  private unshared(indicator: i32): f64 {
    const links = this.graph.links;
    let rest = this.scores[indicator];
    for (let i = links.starts[indicator]; i < links.starts[indicator + 1]; i++)
      rest -= this.multipliers[links.places[i]];
    return rest;
  }

  /** A decided indicator keeps its value, and its multipliers draw any factor that ignores decisions to it. */
  private mean(indicator: i32): f64 {
    const links = this.graph.links;
    if (this.graph.values[indicator] != OPEN) return this.graph.values[indicator];
    if (links.degree(indicator) == 0) return f64(this.scores[indicator] > 0);
    let sum: f64 = 0;
    for (let i = links.starts[indicator]; i < links.starts[indicator + 1]; i++)
      sum += this.marginals[links.places[i]];
    return sum / <f64>links.degree(indicator);
  }

  protected iterate(): void {
    this.solveFactors(0);
    this.disagreement = this.movement = 0;
    for (let indicator = 0; indicator < this.scores.length; indicator++)
      if (this.isStale[indicator]) this.isStale[indicator] = i32(this.updateIndicator(indicator));
  }

  /** Updates x for the factors that are awake, from number `first` on. */
  protected solveFactors(first: i32): void {
    const graph = this.graph;
    const linear = this.linear;
    for (let index = first; index < graph.factors.length; index++) {
      if (!this.isAwake[index]) continue;
      this.isAwake[index] = 0;
      const factor = graph.factors[index];
      const start = factor.start;
      linear.resize(factor.size);
      this.previous.resize(factor.size);
      for (let link = 0; link < factor.size; link++) {
        linear[link] =
          this.multipliers[start + link] + this.penalty * this.consensus[graph.indicators[start + link]];
        this.previous[link] = this.marginals[start + link];
      }
      factor.solve(linear.data, this.penalty, this.marginals.at(start));
      for (let link = 0; link < factor.size; link++)
        if (this.previous[link] != this.marginals[start + link])
          this.isStale[graph.indicators[start + link]] = 1;
      this.work += this.costs[index];
    }
  }

  protected anchor(): void {
    this.anchorConsensus.copy(this.consensus);
    this.anchorMultipliers.copy(this.multipliers);
  }

  /** Steps p and λ, and says whether they moved. */
  private updateIndicator(indicator: i32): bool {
    const graph = this.graph;
    const places = graph.links.places;
    const start = graph.links.starts[indicator];
    const end = graph.links.starts[indicator + 1];
    const mean = this.mean(indicator);
    let disagreement: f64 = 0;
    const marginals = this.marginals.data;
    const multipliers = this.multipliers.data;
    const rate = this.step * this.penalty;
    for (let at = places.at(start), last = places.at(end); at < last; at += 4) {
      const link = (<usize>load<i32>(at)) << 3;
      const excess = load<f64>(marginals + link) - mean;
      store<f64>(multipliers + link, load<f64>(multipliers + link) - rate * excess);
      disagreement += excess * excess;
    }
    const change = mean - this.consensus[indicator];
    const movement = change * change * <f64>(end - start);
    // Where all agree, an overshoot would only make p oscillate.
    this.consensus[indicator] = disagreement == 0 ? mean : mean + (this.step - 1) * change;
    // f64 resolves smaller steps than f32, so the threshold is lower.
    if (disagreement + movement <= 1e-4 * SETTLED) return false;
    this.disagreement += disagreement;
    this.movement += movement;
    for (let i = start; i < end; i++) this.isAwake[graph.owners[places[i]]] = 1;
    if (this.pullBack == 0) return true;
    this.consensus[indicator] +=
      this.pullBack * (this.anchorConsensus[indicator] - this.consensus[indicator]);
    for (let i = start; i < end; i++) {
      const link = places[i];
      this.multipliers[link] += this.pullBack * (this.anchorMultipliers[link] - this.multipliers[link]);
    }
    return true;
  }

  protected dualValue(): f64 {
    const graph = this.graph;
    let sum: f64 = 0;
    let size: f64 = 0;
    for (let indicator = 0; indicator < this.scores.length; indicator++) {
      const value = graph.values[indicator];
      if (value != 0) sum += value == 1 ? this.unshared(indicator) : max(0, this.unshared(indicator));
    }
    for (let index = 0; index < graph.factors.length; index++) {
      const factor = graph.factors[index];
      const top = factor.best(this.multipliers.at(factor.start));
      sum += top;
      size += abs(top) + abs(factor.expectedScore());
    }
    this.noise = ROUNDING_ERROR * (size + this.typicalPenalty) + 1e-12 * abs(sum);
    return sum;
  }

  protected primalValue(): f64 {
    const graph = this.graph;
    for (let indicator = 0; indicator < this.scores.length; indicator++)
      this.means[indicator] = this.mean(indicator);
    let sum = this.iterateScore();
    for (let link = 0; link < this.marginals.length; link++) {
      const price = 2 * abs(this.multipliers[link]) + this.typicalPenalty;
      sum -= price * abs(this.marginals[link] - this.means[graph.indicators[link]]);
    }
    return sum;
  }

  /** The score of `means` and the factors' distributions, as if they agreed. */
  iterateScore(): f64 {
    const factors = this.graph.factors;
    let sum: f64 = 0;
    for (let indicator = 0; indicator < this.scores.length; indicator++)
      sum += this.means[indicator] * this.scores[indicator];
    for (let factor = 0; factor < factors.length; factor++) sum += factors[factor].expectedScore();
    return sum;
  }

  protected round(): void {
    const score = this.rounding.run(this.graph, this.means, this.scores);
    this.work += 2 * this.sweepWork;
    if (score <= this.labellingScore) return;
    this.labellingScore = score;
    this.labelling.copyOf(this.graph.states.data, this.labelling.length);
  }

  protected lowestScore(): f64 {
    const factors = this.graph.factors;
    let sum: f64 = 0;
    for (let indicator = 0; indicator < this.scores.length; indicator++)
      sum += min(0, this.scores[indicator]);
    for (let factor = 0; factor < factors.length; factor++) sum += factors[factor].lowestScore();
    return sum;
  }

  /** The open indicator that is least sure, weighted by its number of factors. */
  protected openChoice(): i32 {
    const graph = this.graph;
    let choice = -1;
    let highest: f64 = -1;
    for (let indicator = 0; indicator < this.scores.length; indicator++) {
      if (graph.values[indicator] != OPEN || graph.links.degree(indicator) == 0) continue;
      const mean = this.mean(indicator);
      const priority = max(0, min(mean, 1 - mean)) * <f64>graph.links.degree(indicator);
      if (priority <= highest) continue;
      highest = priority;
      choice = 2 * indicator + i32(mean > 0.5 || graph.stateCounts[graph.variables[indicator]] > 2);
    }
    return choice;
  }
}
