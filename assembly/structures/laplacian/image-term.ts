// One image's part of the program in interior-point.ts: its rows d, its ξ, and a margin for each of K negatives,
//   s₃ = G d + H p + ξ − b ≥ 0.
// G is −1 on the rows of the truth and +1 on those of the negative.
// Eliminating d and ξ leaves N dz₃ = r − B dp, with
//   N = diag(1/D₃) + G diag(1/S) G′ + 1/D₄   and   B = H − G diag(R) M.

import { Packet } from '../../numeric/packet';
import { Doubles } from '../../numeric/vector';
import { Cholesky } from './cholesky';
import { addGram, addScaled, addTransposed, dot, multiply, sum } from './dense';
import { Design, Image } from './image';
import { BLOCK, Block, Rows, Slacks, Totals } from './slacks';

/** The sweeps over the rows that make up an iteration. */
export enum Sweep {
  Move,
  Gather,
  Direct,
}

/** What the images share: the Newton system A dp = rhs, and the state of the sweep. */
export class Newton {
  readonly system: Cholesky = new Cholesky();
  /** θ and then β, each padded as a row of its features is. */
  readonly p: Doubles = new Doubles();
  /** The right-hand side, which the solution then replaces. */
  readonly dp: Doubles = new Doubles();
  /** Minus the gradient of the Lagrangian by p. */
  readonly residual: Doubles = new Doubles();
  readonly totals: Totals = new Totals();
  readonly block: Block = new Block();
  sweep: Sweep = Sweep.Move;
  step: f64 = 0;
  mu: f64 = 0;
  isBroken: bool = false;
}

function fill(target: usize, value: f64, count: i32): void {
  const values = f64x2.splat(value);
  for (let at = target; at < target + ((<usize>count) << 3); at += 16) v128.store(at, values);
}

export class ImageTerm {
  /** The cost of ξ. */
  C: f64 = 0;
  private K: i32 = 0;
  /** The rows of the truth and of each negative. */
  private readonly layers: Rows[] = [];
  /** s₃ for each negative, and last s₄ = ξ. */
  private readonly margins: Slacks = new Slacks();
  private readonly H: Doubles = new Doubles();
  private readonly B: Doubles = new Doubles();
  private readonly N: Cholesky = new Cholesky();
  private readonly r: Doubles = new Doubles();
  private readonly work: Doubles = new Doubles();

  constructor(readonly image: Image) {}

  get xi(): f64 {
    return this.margins.s[this.K];
  }

  /** Reads K; the costs C, C₁ and C₂; and for each negative its values, b, and its `slopeCount` of H. */
  read(packet: Packet, p: Doubles, slopeCount: i32): void {
    const image = this.image;
    const n = image.nodes.rows;
    const K = packet.int();
    const costs = packet.take(6);
    const C = load<f64>(costs);
    const negatives = packet.take(2 * K * (n + 1 + slopeCount));
    const negativeBytes = (<usize>(n + 1 + slopeCount)) << 3;
    this.K = K;
    this.C = C;
    while (this.layers.length < K + 1) this.layers.push(new Rows());
    let room: f64 = 0;
    for (let layer = 0; layer <= K; layer++) {
      const targets = layer == 0 ? image.truth.data : negatives + <usize>(layer - 1) * negativeBytes;
      for (let u = 0; u < n; u++) room += abs(load<f64>(targets + ((<usize>u) << 3)));
    }
    room = room > 0 ? room / (<f64>n * (K + 1)) : 1;
    const C1 = load<f64>(costs, 8);
    const C2 = load<f64>(costs, 16);
    const truthSum = this.layers[0].reset(image.truth.data, n, C1, room, (C1 + C) / 2);
    const margins = this.margins;
    margins.reset(K + 1, C / (K + 1));
    this.H.zeros(K * p.length);
    let worst: f64 = 0;
    for (let i = 0; i < K; i++) {
      const values = negatives + <usize>i * negativeBytes;
      const b = values + ((<usize>n) << 3);
      const slopes = this.H.at(i * p.length);
      memory.copy(slopes + ((<usize>image.nodes.stride) << 3), b + 8, (<usize>slopeCount) << 3);
      const rowSum = this.layers[i + 1].reset(values, n, C2, room, (C2 + C) / 2);
      margins.s[i] = rowSum - truthSum + dot(slopes, p.data, p.length) - load<f64>(b);
      worst = max(worst, -margins.s[i]);
    }
    margins.s[K] = 0;
    for (let i = 0; i <= K; i++) margins.s[i] += worst + n * room;
  }

  get blockCount(): i32 {
    return (this.image.nodes.rows + BLOCK - 1) / BLOCK;
  }

  /** Does the sweep's work on one block of nodes. They must come in order. */
  visit(index: i32, newton: Newton): void {
    if (index == 0) this.open(newton);
    const block = newton.block;
    const design = this.image.nodes;
    block.start = BLOCK * index;
    const count = min(BLOCK, design.rows - block.start);
    block.count = count;
    const M = design.at(block.start);
    const sweep = newton.sweep;
    fill(block.weight, 0, count);
    fill(block.force, 0, count);
    if (sweep == Sweep.Direct) multiply(block.change, M, count, design.stride, newton.dp.data);
    for (let layer = 0; layer <= this.K; layer++) {
      this.spread(layer, this.margins.z, block, block.pull);
      if (sweep == Sweep.Move) {
        this.layers[layer].move(block, newton.step, newton.totals);
        this.addToSystem(layer, block, design);
      } else if (sweep == Sweep.Gather) {
        this.layers[layer].aim(block, newton.mu, null);
        this.gather(layer, block);
      } else {
        this.spread(layer, this.margins.dz, block, block.pullChange);
        this.layers[layer].aim(block, newton.mu, newton.totals);
      }
    }
    if (sweep == Sweep.Move)
      addGram(newton.system.matrix.data, newton.system.size, M, count, design.stride, block.weight);
    const target = sweep == Sweep.Move ? newton.residual : newton.dp;
    if (sweep != Sweep.Direct) addTransposed(target.data, M, count, design.stride, block.force);
    if (index == this.blockCount - 1) this.close(newton);
  }

  /** target = G′x on the rows of one layer. */
  private spread(layer: i32, x: Doubles, block: Block, target: usize): void {
    fill(target, layer == 0 ? -sum(x.data, this.K) : x[layer - 1], block.count);
  }

  /** r −= G (e/S). */
  private gather(layer: i32, block: Block): void {
    const total = sum(block.share, block.count);
    if (layer == 0) for (let i = 0; i < this.K; i++) this.r[i] += total;
    else this.r[layer - 1] -= total;
  }

  private addToSystem(layer: i32, block: Block, X: Design): void {
    const total = sum(block.share, block.count);
    if (layer == 0) {
      for (let i = 0; i < this.K; i++) for (let j = 0; j <= i; j++) this.N.add(i, j, total);
      memory.copy(block.change, block.ratio, 8 * BLOCK);
      return;
    }
    this.N.add(layer - 1, layer - 1, total);
    // `change`, idle in this sweep, holds the R of the truth.
    memory.copy(block.scratch, block.change, 8 * BLOCK);
    addScaled(block.scratch, -1, block.ratio, block.count);
    const row = this.B.at((layer - 1) * (this.B.length / this.K));
    addTransposed(row, X.at(block.start), block.count, X.stride, block.scratch);
  }

  /** The gradient of the Lagrangian by ξ. */
  private get xiResidual(): f64 {
    return this.C - sum(this.margins.z.data, this.K + 1);
  }

  private open(newton: Newton): void {
    const K = this.K;
    const margins = this.margins;
    const size = newton.p.length;
    const totals = newton.totals;
    if (newton.sweep == Sweep.Move) {
      margins.move(newton.step, totals);
      totals.objective += this.C * this.xi;
      totals.infeasibility = max(totals.infeasibility, abs(this.xiResidual));
      addTransposed(newton.residual.data, this.H.data, K, size, margins.z.data);
      this.B.copyOf(this.H.data, K * size);
      this.N.clear(K);
      for (let i = 0; i < K; i++) {
        this.N.add(i, i, 1 / margins.D(i));
        for (let j = 0; j <= i; j++) this.N.add(i, j, 1 / margins.D(K));
      }
      return;
    }
    const h4 = margins.h(K, newton.mu);
    if (newton.sweep == Sweep.Gather) {
      this.r.resize(K);
      for (let i = 0; i < K; i++)
        this.r[i] = margins.h(i, newton.mu) / margins.D(i) - (h4 - this.xiResidual) / margins.D(K);
      return;
    }
    const dz = this.r;
    for (let i = 0; i < K; i++) dz[i] -= dot(this.B.at(i * size), newton.dp.data, size);
    this.N.solve(dz);
    for (let i = 0; i < K; i++)
      margins.direct(i, (margins.h(i, newton.mu) - dz[i]) / margins.D(i), dz[i], totals);
    const dz4 = this.xiResidual - sum(dz.data, K);
    margins.direct(K, (h4 - dz4) / margins.D(K), dz4, totals);
  }

  /** Adds B′N⁻¹B to the system, or B′N⁻¹r to its right-hand side. */
  private close(newton: Newton): void {
    const size = newton.p.length;
    const work = this.work;
    if (newton.sweep == Sweep.Move) {
      if (!this.N.factor()) newton.isBroken = true;
      this.N.divideRows(work.copy(this.B), size);
      addGram(newton.system.matrix.data, size, work.data, this.K, size, 0);
    } else if (newton.sweep == Sweep.Gather) {
      work.copyOf(this.r.data, this.K);
      this.N.solve(work);
      addTransposed(newton.dp.data, this.B.data, this.K, size, work.data);
    }
  }
}
