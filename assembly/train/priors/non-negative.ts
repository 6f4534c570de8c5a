import { Floats } from '../../numeric/vector';
import { Direction } from './direction';
import { Prior } from './prior';

/** Another prior, with a range of weights held at 0 or more: there R*(η) and w(η) are those of max(η, 0). */
export class NonNegativePrior extends Prior {
  /** η, clamped; only the quads in use are up to date. */
  private readonly clamped: Floats = new Floats();
  /** The direction without the lanes that the bound holds still. */
  private readonly free: Direction = new Direction();

  /** `start` and `end` are byte offsets into a vector over the slots, as `slots` is. */
  constructor(
    private readonly inner: Prior,
    private readonly slots: Floats,
    private readonly start: usize,
    private readonly end: usize,
  ) {
    super();
  }

  measure(direction: Direction, eta: usize, t: f32): void {
    const free = this.copyOf(direction);
    const clamped = this.clamped.resize(this.slots.length);
    const zero = f32x4.splat(0);
    for (let i = 0; i < direction.count; i++) {
      const at = direction.offset(i);
      const delta = direction.delta(i);
      const point = f32x4.add(v128.load(eta + at), f32x4.mul(f32x4.splat(t), delta));
      const isBounded = this.bounds(at);
      v128.store(clamped + at, isBounded ? f32x4.pmax(point, zero) : point);
      if (isBounded) v128.store(free.deltas.at(4 * i), v128.and(delta, f32x4.ge(point, zero)));
    }
    this.inner.measure(free, clamped, 0);
    this.slope = this.inner.slope;
    this.curvature = this.inner.curvature;
  }

  step(direction: Direction, eta: usize, weights: usize, t: f32): void {
    const clamped = this.clamped.resize(this.slots.length);
    direction.addTo(eta, t);
    for (let i = 0; i < direction.count; i++) {
      const at = direction.offset(i);
      v128.store(clamped + at, f32x4.pmax(v128.load(eta + at), f32x4.splat(this.bounds(at) ? 0 : -Infinity)));
    }
    this.inner.step(direction, clamped, weights, 0);
  }

  weightsOf(eta: Floats, weights: Floats): void {
    memory.copy(weights.data, eta.data, 4 * <usize>eta.length);
    this.clamp(weights);
    this.inner.weightsOf(weights, weights);
  }

  prox(points: Floats, rates: Floats): void {
    this.inner.prox(points, rates);
    this.clamp(points);
  }

  penalty(weights: Floats): f64 {
    return this.inner.penalty(weights);
  }

  conjugate(eta: Floats): f64 {
    this.clamped.copy(eta);
    this.clamp(this.clamped);
    return this.inner.conjugate(this.clamped);
  }

  /** A bounded η may fall for ever. */
  maxStep(direction: Direction, eta: usize): f64 {
    const free = this.copyOf(direction);
    for (let i = 0; i < direction.count; i++) {
      if (this.bounds(direction.offset(i)))
        v128.store(free.deltas.at(4 * i), f32x4.pmax(direction.delta(i), f32x4.splat(0)));
    }
    return this.inner.maxStep(free, eta);
  }

  clamp(vector: Floats): void {
    for (let at = vector.data + this.start; at < vector.data + this.end; at += 16)
      v128.store(at, f32x4.pmax(v128.load(at), f32x4.splat(0)));
  }

  private bounds(at: usize): bool {
    return at >= this.start && at < this.end;
  }

  private copyOf(direction: Direction): Direction {
    const free = this.free;
    free.count = direction.count;
    free.offsets.copyOf(direction.offsets.data, direction.count);
    free.deltas.copyOf(direction.deltas.data, 4 * direction.count);
    return free;
  }
}
