// One-slack cutting planes. A plane sums one loss-augmented output of every example: g = Σ_i cost_i · F_i(z*_i − z_i)
// and b = Σ_i cost_i · loss_i. Each pass adds the plane at the current weights and maximises
//
//     D(α) = Σ_k α_k·b_k − R*(Σ_k α_k·g_k)     over the simplex.
//
// R* is modelled as a quadratic on the planes' Gram matrix; the small QP gives a direction, and a line search on
// the true R* the step. For a Gaussian prior the model is exact. The model is the best weights seen.

import { Parts } from '../../features/store/parts';
import { Archive } from '../../numeric/archive';
import { Doubles, Floats } from '../../numeric/vector';
import { LinearFeatures } from '../features/linear';
import { Direction } from '../priors/direction';
import { BestWeights } from './best-weights';
import { Problem } from './problem';
import { Solver } from './solver';

const MAX_IDLE_PASSES = 30;
const MAX_MODELS = 10;
const MAX_PAIR_STEPS = 2000;
/** A pass solves the small problem to this share of the gap that the new plane opened. */
const ACCURACY = 0.02;

class Plane {
  readonly gradient: Direction = new Direction();
  /** Its products with the planes, by their index. */
  readonly products: Doubles = new Doubles();
  offset: f64 = 0;
  mass: f64 = 0;
  idlePasses: i32 = 0;
  /** For the small QP: ∂D/∂α, and the mass proposed. */
  violation: f64 = 0;
  proposal: f64 = 0;
}

export class CuttingPlane extends Solver {
  /** The first `count` are in use; the rest wait to be used again. */
  private readonly planes: Plane[] = [new Plane()];
  private count: i32 = 1;
  /** The plane being summed; also scratch. */
  private readonly sum: Floats;
  private sumOffset: f64 = NaN;
  private readonly best: BestWeights;
  /** The curvature of R* against that of ‖η‖²/2, as last measured. */
  private stiffness: f64 = 1;

  constructor(
    problem: Problem,
    private readonly features: LinearFeatures,
    private readonly maxPlanes: i32 = 512,
  ) {
    super(problem);
    features.flatten(2);
    this.sum = problem.store.weights.newVector();
    this.best = new BestWeights(features);
    this.shrink(0);
  }

  /** The certificate sums the next plane on its way, so only the first pass needs a sweep. */
  beginSweep(index: i32): bool {
    if (index == 0 && isNaN(this.sumOffset)) {
      this.beginCertificate();
      this.stepsByInference = true;
      return super.beginSweep(0);
    }
    this.addPlane();
    this.solve();
    this.dropIdle();
    return false;
  }

  visit(example: i32): void {
    this.assess(example);
  }

  beginRebuild(): bool {
    this.features.reset();
    for (let k = 0; k < this.count; k++)
      this.planes[k].gradient.addTo(this.features.eta.data, <f32>this.planes[k].mass);
    this.features.refresh();
    return false;
  }

  beginCertificate(): bool {
    this.features.activate(this.features.weights);
    this.sum.zeros(this.sum.length);
    this.sumOffset = 0;
    return true;
  }

  assess(example: i32): f64 {
    const problem = this.problem;
    const hinge = problem.violateAndAim(example);
    this.features.direction.addTo(this.sum.data, <f32>problem.cost(example));
    this.sumOffset += problem.cost(example) * problem.difference.loss;
    return hinge;
  }

  endCertificate(loss: f64): void {
    super.endCertificate(loss);
    this.best.activate(this);
  }

  gain(): f64 {
    let gain: f64 = 0;
    for (let k = 0; k < this.count; k++) gain += this.planes[k].mass * this.planes[k].offset;
    return gain;
  }

  forgetWeights(): void {
    this.best.primal = Infinity;
  }

  /** A plane sums all examples, so none outlives a change to one. */
  retarget(_example: i32, _change: Parts, _keepsLoss: bool): void {
    this.shrink(0);
  }

  shrink(_share: f64): void {
    const first = this.planes[0];
    this.count = 1;
    first.gradient.count = 0;
    first.products.zeros(this.maxPlanes);
    first.offset = 0;
    first.mass = 1;
    this.sumOffset = NaN;
  }

  transfer(archive: Archive): void {
    super.transfer(archive);
    this.count = archive.int(this.count);
    this.sumOffset = archive.double(this.sumOffset);
    this.stiffness = archive.double(this.stiffness);
    this.best.transfer(archive);
  }

  itemCount(): i32 {
    return this.count;
  }

  transferItem(index: i32, archive: Archive): void {
    if (index == this.planes.length) this.planes.push(new Plane());
    const plane = this.planes[index];
    plane.gradient.transfer(archive);
    archive.vector<f64>(plane.products);
    plane.offset = archive.double(plane.offset);
    plane.mass = archive.double(plane.mass);
    plane.idlePasses = archive.int(plane.idlePasses);
  }

  private addPlane(): void {
    if (this.count == this.maxPlanes) this.mergeLightest();
    if (this.count == this.planes.length) this.planes.push(new Plane());
    const plane = this.planes[this.count++];
    plane.products.padTo(this.maxPlanes);
    plane.offset = this.sumOffset;
    plane.mass = 0;
    plane.idlePasses = 0;
    this.setGradient(this.count - 1);
  }

  /** Makes `sum` the gradient of a plane. */
  private setGradient(index: i32): void {
    const plane = this.planes[index];
    plane.gradient.copyOf(this.sum);
    for (let k = 0; k < this.count; k++) {
      const product = this.planes[k].gradient.dot(this.sum.data);
      plane.products[k] = product;
      this.planes[k].products[index] = product;
    }
  }

  private solve(): void {
    const planes = this.planes;
    const features = this.features;
    let tolerance: f64 = 0;
    for (let models = 0; models < MAX_MODELS; models++) {
      for (let k = 0; k < this.count; k++) {
        planes[k].violation = planes[k].offset - planes[k].gradient.dot(features.weights.data);
        planes[k].proposal = planes[k].mass;
      }
      if (models == 0) tolerance = ACCURACY * this.modelGap();
      if (!(this.modelGap() > tolerance)) return;
      for (let steps = 0; steps < MAX_PAIR_STEPS && this.modelGap() > tolerance / 2; steps++)
        this.moveProposal();
      let gain: f64 = 0;
      this.sum.zeros(this.sum.length);
      for (let k = 0; k < this.count; k++) {
        const change = planes[k].proposal - planes[k].mass;
        if (change != 0) planes[k].gradient.addTo(this.sum.data, <f32>change);
        gain += change * planes[k].offset;
      }
      features.direction.copyOf(this.sum);
      const step = features.lineSearch(gain, 1);
      const stiffness = features.curvature / features.direction.dot(this.sum.data);
      if (stiffness > 0) this.stiffness = stiffness;
      features.step(step);
      for (let k = 0; k < this.count; k++) planes[k].mass += step * (planes[k].proposal - planes[k].mass);
    }
  }

  private mostViolated(): Plane {
    let best = this.planes[0];
    for (let k = 1; k < this.count; k++) if (this.planes[k].violation > best.violation) best = this.planes[k];
    return best;
  }

  private modelGap(): f64 {
    let gap = this.mostViolated().violation;
    for (let k = 0; k < this.count; k++) gap -= this.planes[k].proposal * this.planes[k].violation;
    return gap;
  }

  /** Moves mass to the most violated plane, from the plane whose exact step gains most. */
  private moveProposal(): void {
    const planes = this.planes;
    const to = this.mostViolated();
    const toSquare = to.products[planes.indexOf(to)];
    let from = to;
    let mass: f64 = 0;
    let bestGain: f64 = 0;
    for (let k = 0; k < this.count; k++) {
      const plane = planes[k];
      const slope = to.violation - plane.violation;
      const curvature = this.stiffness * max(0, toSquare - 2 * to.products[k] + plane.products[k]);
      const step = min(plane.proposal, slope / curvature);
      const gain = step * (slope - (step * curvature) / 2);
      if (!(gain > bestGain)) continue;
      bestGain = gain;
      from = plane;
      mass = step;
    }
    to.proposal += mass;
    from.proposal -= mass;
    for (let k = 0; k < this.count; k++)
      planes[k].violation -= this.stiffness * mass * (to.products[k] - from.products[k]);
  }

  private dropIdle(): void {
    for (let k = this.count - 1; k >= 0; k--) {
      const plane = this.planes[k];
      plane.idlePasses = plane.mass > 0 ? 0 : plane.idlePasses + 1;
      if (plane.idlePasses > MAX_IDLE_PASSES) this.remove(k);
    }
  }

  /** Makes room without changing η: the lightest plane is mixed into the next lightest. */
  private mergeLightest(): void {
    const gone = this.planes[this.lightest()];
    this.remove(this.lightest());
    if (gone.mass == 0) return;
    const index = this.lightest();
    const kept = this.planes[index];
    const share = gone.mass / (gone.mass + kept.mass);
    const pending = this.features.direction;
    pending.copyOf(this.sum);
    this.sum.zeros(this.sum.length);
    gone.gradient.addTo(this.sum.data, <f32>share);
    kept.gradient.addTo(this.sum.data, <f32>(1 - share));
    kept.offset += share * (gone.offset - kept.offset);
    kept.mass += gone.mass;
    this.setGradient(index);
    pending.addTo(this.sum.zeros(this.sum.length), 1);
  }

  private lightest(): i32 {
    let lightest = 0;
    for (let k = 1; k < this.count; k++) if (this.planes[k].mass < this.planes[lightest].mass) lightest = k;
    return lightest;
  }

  /** The last plane takes the place. */
  private remove(index: i32): void {
    const planes = this.planes;
    const last = --this.count;
    const removed = planes[index];
    planes[index] = planes[last];
    planes[last] = removed;
    for (let k = 0; k < this.count; k++) planes[k].products[index] = planes[k].products[last];
  }
}
