// Maximises the hinge dual
//
//     D(α) = Σ_i Σ_z α_i(z)·loss_i(z) − R*(η),     η = Σ_i Σ_z α_i(z)·F_i(z*_i − z),
//
// over α_i ≥ 0 with Σ_z α_i(z) = cost_i, under any smooth prior. Each example keeps its few outputs with
// α > 0, as their differences from z*. A step moves mass from its least violated output to its most violated,
// by exact line search. Sweeps that need inference alternate with cheap ones over the kept outputs alone.

import { PART_BYTES, Parts } from '../features/parts';
import { allocate, release } from '../numeric/memory';
import { Doubles, Vector } from '../numeric/vector';
import { Problem } from './problem';
import { Solver } from './solver';

const SWEEPS_PER_PASS = 6;
/** Every so many sweeps is one with inference. */
const INFERENCE_PERIOD = 3;
const STEPS_PER_VISIT = 1;
/** Of the mean gap per example. */
const NEGLIGIBLE_SHARE = 0.5;

/** One output in an example's linked list. Its `count` parts follow it in memory. */
@unmanaged
@final
class Kept {
  mass: f64;
  loss: f64;
  /** loss − score of (z* − z), when last worked out. */
  violation: f64;
  next: usize;
  count: i32;

  @inline
  get parts(): usize {
    return changetype<usize>(this) + offsetof<Kept>();
  }

  @inline
  static bytes(count: i32): i64 {
    return <i64>offsetof<Kept>() + <i64>PART_BYTES * count;
  }
}

export class Smo extends Solver {
  private readonly heads: Vector<usize> = new Vector<usize>();
  /** Each example's share of the gap, when last seen. */
  private readonly gaps: Doubles = new Doubles();
  private readonly change: Parts = new Parts();
  private readonly isTouched: Vector<u8> = new Vector<u8>();
  private isFirst: bool = true;
  private usesInference: bool = true;
  /** An example with less of the gap than this is left alone. */
  private threshold: f64 = 0;

  constructor(problem: Problem) {
    super(problem);
    this.heads.zeros(problem.store.exampleCount);
    this.gaps.zeros(problem.store.exampleCount);
    for (let i = 0; i < problem.examples.length; i++) {
      const example = problem.examples[i];
      this.keep(example, this.change).mass = problem.cost(example);
      this.gaps[example] = 1;
    }
  }

  beginSweep(index: i32): bool {
    if (index == SWEEPS_PER_PASS) return false;
    const examples = this.problem.examples;
    if (index == 0) {
      let total: f64 = 0;
      for (let i = 0; i < examples.length; i++) total += this.gaps[examples[i]];
      this.threshold = (NEGLIGIBLE_SHARE * total) / examples.length;
    }
    this.usesInference = (index + 1) % INFERENCE_PERIOD == 0 || this.isFirst;
    this.isFirst = false;
    this.queue.length = 0;
    for (let i = 0; i < examples.length; i++) {
      const example = examples[i];
      const hasChoice = changetype<Kept>(this.heads[example]).next != 0;
      if (this.usesInference ? this.gaps[example] > this.threshold : hasChoice) this.queue.push(example);
    }
    this.problem.random.shuffle(this.queue);
    return true;
  }

  visit(example: i32): void {
    const problem = this.problem;
    if (this.usesInference) {
      problem.violate(example);
      this.keep(example, problem.difference);
    } else this.rescore(example);
    for (let steps = 1; this.moveMass(example) && steps < STEPS_PER_VISIT; steps++) this.rescore(example);
    this.dropEmpty(example);
  }

  /** Also keeps the worst output, which the next pass then has for nothing. */
  assess(example: i32): f64 {
    const problem = this.problem;
    const hinge = problem.violate(example);
    let gap = problem.cost(example) * hinge;
    for (let at = this.heads[example]; at != 0; at = changetype<Kept>(at).next) {
      const kept = changetype<Kept>(at);
      gap -=
        kept.mass * (kept.loss - Parts.dotOf(kept.parts, kept.count, problem.store, problem.scores.data));
    }
    this.gaps[example] = gap;
    if (gap > 0) this.keep(example, problem.difference);
    return hinge;
  }

  beginRebuild(): bool {
    this.problem.features.reset();
    return true;
  }

  rebuild(example: i32): void {
    const change = this.change;
    const cost = this.problem.cost(example);
    change.clear();
    for (let at = this.heads[example]; at != 0; at = changetype<Kept>(at).next) {
      const kept = changetype<Kept>(at);
      if (kept.mass > 0) change.addAll(kept.parts, kept.count, <f32>(kept.mass / cost));
    }
    this.problem.merge(change);
    this.problem.features.aim(change);
    this.problem.features.step(cost);
  }

  gain(): f64 {
    let gain: f64 = 0;
    for (let example = 0; example < this.heads.length; example++) {
      for (let at = this.heads[example]; at != 0; at = changetype<Kept>(at).next) {
        gain += changetype<Kept>(at).mass * changetype<Kept>(at).loss;
      }
    }
    return gain;
  }

  /** Finds the output among those kept, or adds it with no mass. */
  private keep(example: i32, output: Parts): Kept {
    this.problem.merge(output);
    const bytes = PART_BYTES * <usize>output.count;
    for (let at = this.heads[example]; at != 0; at = changetype<Kept>(at).next) {
      const kept = changetype<Kept>(at);
      if (kept.count == output.count && memory.compare(kept.parts, output.data, bytes) == 0) return kept;
    }
    const kept = changetype<Kept>(allocate(Kept.bytes(output.count)));
    kept.mass = 0;
    kept.loss = output.loss;
    kept.count = output.count;
    kept.next = this.heads[example];
    memory.copy(kept.parts, output.data, bytes);
    this.heads[example] = changetype<usize>(kept);
    return kept;
  }

  /** Brings up to date the scores of the sites that the kept outputs touch. */
  private rescore(example: i32): void {
    const problem = this.problem;
    const first = problem.store.firstSite(example);
    const isTouched = this.isTouched;
    isTouched.zeros(problem.store.firstSite(example + 1) - first);
    for (let at = this.heads[example]; at != 0; at = changetype<Kept>(at).next) {
      const kept = changetype<Kept>(at);
      for (let i = 0; i < kept.count; i++) isTouched[Parts.at(kept.parts, i).site - first] = 1;
    }
    for (let i = 0; i < isTouched.length; i++) {
      if (isTouched[i]) problem.features.scoreSite(first + i, problem.scores.data);
    }
  }

  /** One step on one example; false if none was worth taking. */
  private moveMass(example: i32): bool {
    const problem = this.problem;
    const features = problem.features;
    let best = changetype<Kept>(this.heads[example]);
    if (best.next == 0) return false;
    let worst = changetype<Kept>(0);
    let mean: f64 = 0;
    for (let at = this.heads[example]; at != 0; at = changetype<Kept>(at).next) {
      const kept = changetype<Kept>(at);
      kept.violation = kept.loss - Parts.dotOf(kept.parts, kept.count, problem.store, problem.scores.data);
      mean += kept.mass * kept.violation;
      if (kept.violation > best.violation) best = kept;
      if (kept.mass > 0 && (changetype<usize>(worst) == 0 || kept.violation < worst.violation)) worst = kept;
    }
    if (!(this.problem.cost(example) * best.violation - mean > this.threshold)) return false;
    const change = this.change;
    change.clear();
    change.addAll(best.parts, best.count, 1);
    change.addAll(worst.parts, worst.count, -1);
    problem.merge(change);
    features.aim(change);
    const mass = features.lineSearch(best.loss - worst.loss, worst.mass);
    if (!(mass > 0)) return false;
    features.step(mass);
    best.mass += mass;
    worst.mass -= mass;
    return true;
  }

  private dropEmpty(example: i32): void {
    for (let link = this.heads.at(example); load<usize>(link) != 0; ) {
      const kept = changetype<Kept>(load<usize>(link));
      if (kept.mass > 0) link = changetype<usize>(kept) + offsetof<Kept>('next');
      else {
        store<usize>(link, kept.next);
        release(changetype<usize>(kept), Kept.bytes(kept.count));
      }
    }
  }
}
