// Mehrotra's predictor-corrector method for the max-margin program of a Laplacian CRF, over p = (θ, β):
//   minimise    ρ/2·|p|² + q·p + Σ over images of [C·ξ + C₁·Σ d* + C₂·Σ dⁱ]
//   subject to  d* ≥ |y* − Xθ|,  dⁱ ≥ |yⁱ − Xθ|,  ξ ≥ 0,
//               Σ dⁱ − Σ d* + (the edges' term) ≥ bᵢ − ξ  for each negative yⁱ.
// The edges' term is part of b if their weights are fixed, and Hᵢ·β with β ≥ 0 if they are learned. Batra and
// Saxena (2012) print gⁱ·e with e ≥ |Fβ| in its place, but the optimum of that always has β = 0.
// All variables but p are eliminated image by image, so an iteration costs O(n·k² + n·K·k). Every iterate is
// feasible. With no negatives this is L1 regression.

import { now } from '../../host';
import { Packet } from '../../numeric/packet';
import { Doubles } from '../../numeric/vector';
import { addScaled, dot } from './dense';
import { ImageTerm, Newton, Sweep } from './image-term';
import { Slacks } from './slacks';

/** Small problems take about 20; real images with several negatives, 50 to 80. */
const MAX_ITERATIONS = 200;
const SHORTEST_STEP: f64 = 1e-10;
/** Above this dual residual, relative to the largest cost, the multipliers bound nothing. */
const MAX_INFEASIBILITY: f64 = 1e-6;

export class InteriorPoint {
  /** One for each image that the core holds. */
  readonly terms: ImageTerm[] = [];
  private readonly newton: Newton = new Newton();
  private readonly q: Doubles = new Doubles();
  /** β itself, which may not be negative. */
  private readonly signs: Slacks = new Slacks();
  private termCount: i32 = 0;
  private betaCount: i32 = 0;
  private rho: f64 = 1;
  private tolerance: f64 = 0;
  private largestCost: f64 = 0;
  private iterations: i32 = 0;
  private isCorrecting: bool = false;
  private isDone: bool = false;
  private objective: f64 = 0;
  private bound: f64 = 0;
  private term: i32 = 0;
  private block: i32 = 0;

  /** Reads q, and then what each of the first `termCount` terms reads. */
  begin(packet: Packet, termCount: i32, learnsEdges: bool, rho: f64, largestCost: f64, tolerance: f64): void {
    const newton = this.newton;
    const nodes = this.terms[0].image.nodes;
    const edges = this.terms[0].image.edges;
    const size = nodes.stride + (learnsEdges ? edges.stride : 0);
    this.termCount = termCount;
    this.betaCount = learnsEdges ? edges.columns : 0;
    this.rho = rho;
    this.tolerance = tolerance;
    this.largestCost = largestCost;
    this.iterations = 0;
    this.isDone = newton.isBroken = false;
    memory.copy(this.q.zeros(size), packet.take(2 * nodes.columns), 8 * nodes.columns);
    memory.copy(this.q.at(nodes.stride), packet.take(2 * this.betaCount), 8 * this.betaCount);
    newton.p.zeros(size);
    newton.dp.zeros(size);
    this.signs.reset(this.betaCount, 1);
    for (let j = 0; j < this.betaCount; j++) {
      this.signs.s[j] = 1;
      newton.p[nodes.stride + j] = 1;
    }
    for (let t = 0; t < termCount; t++) this.terms[t].read(packet, newton.p, this.betaCount);
    this.beginMove(0);
  }

  /** Returns whether it has ended. */
  resume(deadline: f64): bool {
    while (!this.isDone) {
      const term = this.terms[this.term];
      term.visit(this.block++, this.newton);
      if (this.block == term.blockCount) {
        this.block = 0;
        if (++this.term == this.termCount) this.endSweep();
      }
      if (now() > deadline) break;
    }
    return this.isDone;
  }

  /** The objective, a lower bound on it, the count of iterations, θ, β, and each image's ξ. */
  writeResult(result: Doubles): void {
    const nodes = this.terms[0].image.nodes;
    result.resize(3);
    result[0] = this.objective;
    result[1] = this.bound;
    result[2] = this.iterations;
    result.append(this.newton.p.data, nodes.columns);
    result.append(this.newton.p.at(nodes.stride), this.betaCount);
    for (let t = 0; t < this.termCount; t++) result.push(this.terms[t].xi);
  }

  private get firstBeta(): i32 {
    return this.terms[0].image.nodes.stride;
  }

  private beginSweep(sweep: Sweep): void {
    this.newton.sweep = sweep;
    this.term = this.block = 0;
  }

  private beginMove(step: f64): void {
    const newton = this.newton;
    const totals = newton.totals;
    const p = newton.p;
    const size = p.length;
    newton.step = step;
    totals.count = totals.gap = totals.infeasibility = 0;
    addScaled(p.data, step, newton.dp.data, size);
    this.signs.move(step, totals);
    newton.system.clear(size);
    newton.residual.resize(size);
    for (let j = 0; j < size; j++) {
      newton.system.add(j, j, this.rho);
      newton.residual[j] = -this.rho * p[j] - this.q[j];
    }
    for (let j = 0, at = this.firstBeta; j < this.signs.s.length; j++, at++) {
      newton.system.add(at, at, this.signs.D(j));
      newton.residual[at] += this.signs.z[j];
    }
    totals.objective = (this.rho / 2) * dot(p.data, p.data, size) + dot(this.q.data, p.data, size);
    this.beginSweep(Sweep.Move);
  }

  private beginGather(mu: f64, isCorrecting: bool): void {
    const newton = this.newton;
    newton.mu = mu;
    this.isCorrecting = isCorrecting;
    newton.dp.copyOf(newton.residual.data, newton.p.length);
    for (let j = 0; j < this.signs.s.length; j++) newton.dp[this.firstBeta + j] += this.signs.h(j, mu);
    this.beginSweep(Sweep.Gather);
  }

  private beginDirect(): void {
    const newton = this.newton;
    const totals = newton.totals;
    totals.slope = totals.curvature = totals.shrinkage = 0;
    newton.system.solve(newton.dp);
    for (let j = 0; j < this.signs.s.length; j++) {
      const ds = newton.dp[this.firstBeta + j];
      this.signs.direct(j, ds, this.signs.h(j, newton.mu) - this.signs.D(j) * ds, totals);
    }
    this.beginSweep(Sweep.Direct);
  }

  /** Records the objective and its bound, and says whether they are close enough. */
  private hasConverged(): bool {
    const totals = this.newton.totals;
    const residual = this.newton.residual;
    const gap = totals.gap + dot(residual.data, residual.data, residual.length) / (2 * this.rho);
    const infeasibility = totals.infeasibility / this.largestCost;
    this.objective = totals.objective;
    this.bound = infeasibility <= MAX_INFEASIBILITY ? totals.objective - gap : -Infinity;
    return gap <= this.tolerance * max(1, abs(totals.objective)) && infeasibility <= this.tolerance;
  }

  private endSweep(): void {
    const newton = this.newton;
    const totals = newton.totals;
    if (newton.sweep == Sweep.Move) {
      this.isDone =
        this.hasConverged() ||
        this.iterations == MAX_ITERATIONS ||
        newton.isBroken ||
        !newton.system.factor();
      this.beginGather(0, false);
    } else if (newton.sweep == Sweep.Gather) this.beginDirect();
    else if (this.isCorrecting) {
      const step = 1 / max(1, totals.shrinkage / 0.99);
      this.isDone = !(step >= SHORTEST_STEP) || !isFinite(totals.curvature);
      if (this.isDone) return;
      this.iterations++;
      this.beginMove(step);
    } else {
      const step = 1 / max(1, totals.shrinkage);
      const left = max(0, 1 + (step * (totals.slope + step * totals.curvature)) / totals.gap);
      this.beginGather((left * left * left * totals.gap) / totals.count, true);
    }
  }
}
