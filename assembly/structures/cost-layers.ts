// Costs weigh slack, and where an example's mistakes differ in cost, it is there once for each cost: see
// src/train/problem/cost-layers.ts. A layer counts the mistakes that cost its level or more, and spares the others.

import { Log } from '../numeric/log';
import { Packet } from '../numeric/packet';
import { Row } from '../numeric/simd';
import { Floats } from '../numeric/vector';

/** The loss of a mistake that is spared. Scores of a hinge model are near 1, so no rival gains by one. */
const SPARED: f32 = -10;

/** A mistake that counts has the loss leastMargin + widening · log(cost / least cost). */
export class CostLayers {
  /** For each example. Empty without costs. */
  private readonly levels: Floats = new Floats();
  /** 0 for the log loss, which has no margin of its own. */
  leastMargin: f32 = 1;
  private widening: f32 = 0;
  private leastCost: f32 = 1;

  read(packet: Packet, exampleCount: i32, widening: f32, leastCost: f32): void {
    this.levels.copyOf(packet.take(exampleCount), exampleCount);
    this.widening = widening;
    this.leastCost = leastCost;
  }

  get exist(): bool {
    return this.levels.length > 0;
  }

  /** The loss, in this example, of a mistake that has this cost. */
  loss(example: i32, cost: f32): f32 {
    return this.exist ? f32x4.extract_lane(this.losses(example, f32x4.splat(cost)), 0) : 1;
  }

  /** scores += scale · the losses of these costs, for a padded row of `count` */
  addLosses(example: i32, scores: usize, costs: usize, scale: f32, count: i32): void {
    for (let first = 0; first < count; first += 4) {
      const at = Row.bytes(first);
      const losses = f32x4.mul(this.losses(example, v128.load(costs + at)), f32x4.splat(scale));
      const isInside = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(count - first));
      v128.store(scores + at, f32x4.add(v128.load(scores + at), v128.and(losses, isInside)));
    }
  }

  private losses(example: i32, costs: v128): v128 {
    const one = f32x4.splat(1);
    const ratios = f32x4.pmax(one, f32x4.div(costs, f32x4.splat(this.leastCost)));
    const margins = f32x4.add(
      f32x4.splat(this.leastMargin),
      f32x4.mul(f32x4.splat(this.widening), Log.quad(ratios)),
    );
    return v128.bitselect(margins, f32x4.splat(SPARED), f32x4.ge(costs, f32x4.splat(this.levels[example])));
  }
}
