import { JointFeatures } from '../../features/joint';
import { LinearFeatures } from '../../features/linear';
import { Scales } from '../../features/numbers/scales';
import { Parts } from '../../features/store/parts';
import { SiteReader } from '../../features/store/site-reader';
import { Store } from '../../features/store/store';
import { Table } from '../../features/weights/table';
import { refuse, search } from '../../host';
import { Packet } from '../../numeric/packet';
import { Doubles, Floats, Ints } from '../../numeric/vector';
import { Prior } from '../../train/priors/prior';
import { Structure } from '../structure';

const WORSE_THAN_TRUTH = 0;
/** The host's search may add scores in f32. This share of their sizes is put down to rounding. */
const ROUNDING = 1e-5;

/**
 * Outputs that only the host knows. An example is one site of one state, whose attributes are the joint features
 * of the true output. The host searches, asking for scores as it goes, and hands back the features of its answer.
 */
export class Custom extends Structure {
  private readonly table: Table;
  /** In training. */
  private features: JointFeatures | null = null;
  /** By row: the true output's amount less the answer's. It is zero between calls. */
  private readonly totals: Doubles = new Doubles();
  private readonly touched: Ints = new Ints();
  private readonly rows: Ints = new Ints();
  private readonly amounts: Floats = new Floats();
  /** Of the terms in `totals`: Σ |amount · weight|. */
  private size: f64 = 0;

  constructor(
    store: Store,
    private readonly scales: Scales,
    private readonly packet: Packet,
  ) {
    super(store);
    this.table = store.table(0);
    this.table.setShape(1, 1);
  }

  /** The features to train with. */
  newFeatures(prior: Prior): LinearFeatures {
    const features = new JointFeatures(this.store, prior);
    this.features = features;
    return features;
  }

  /** Reads attributes, and returns their score. */
  score(): f64 {
    const packet = this.packet;
    let score: f64 = 0;
    for (let left = this.readCount(); left > 0; left--) {
      const value = SiteReader.value(packet);
      const id = this.table.names.read(packet, false);
      const row = this.table.firstNamedRow + id;
      if (id >= 0) score += this.scales.scaled(row, value) * this.weightOf(row);
    }
    return score;
  }

  readTargets(_packet: Packet): void {}

  target(example: i32, parts: Parts): void {
    parts.clear();
    parts.add(example, 0, 1);
  }

  /** The example may gain parts, which `scores` then lacks. */
  violate(example: i32, _scores: usize, lossScale: f32, difference: Parts, _longestPiece: i32): f64 {
    const store = this.store;
    const packet = this.packet;
    const loss = search(example, lossScale != 0);
    this.size = lossScale * loss;
    store.open(example);
    for (let i = 0; i < store.count; i++) this.add(store.row(i), store.value(i));
    for (let left = this.readCount(); left > 0; left--) {
      const value = SiteReader.value(packet);
      const row = this.table.firstNamedRow + this.table.names.read(packet, true);
      this.add(row, -this.scales.scaled(row, value));
    }
    const violation = lossScale * loss - this.gather();
    if (violation < -ROUNDING * this.size) refuse(WORSE_THAN_TRUTH, example, -violation);
    difference.clear();
    changetype<JointFeatures>(this.features).list(example, this.rows, this.amounts, difference);
    if (difference.count > 0 || loss > 0) difference.endPiece(0, 0, loss);
    return max(0, violation);
  }

  /** The loss is the host's, and no sum over parts. Only solvers that it refuses would ask. */
  addLoss(_example: i32, _scores: usize, _scale: f32): void {}

  /** The host predicts by itself, through `score`. */
  decode(_example: i32, _scores: usize, output: Ints): f64 {
    output.length = 0;
    return 0;
  }

  placeCount(_example: i32): i32 {
    return 1;
  }

  /** Steps over the flag of the constant attribute, which joint features never have. */
  private readCount(): i32 {
    this.packet.int();
    return this.packet.int();
  }

  private weightOf(row: i32): f64 {
    const features = this.features;
    const weights = features ? features.shown : this.store.weights.values;
    return weights[this.table.handles[row]];
  }

  private add(row: i32, amount: f32): void {
    this.table.handles.padTo(row + 1);
    this.totals.padTo(row + 1);
    this.totals[row] += amount;
    this.touched.push(row);
    this.size += abs(amount * this.weightOf(row));
  }

  /** Moves the totals that have not cancelled to `rows` and `amounts`, and returns their score. */
  private gather(): f64 {
    let score: f64 = 0;
    this.rows.length = this.amounts.length = 0;
    for (let i = 0; i < this.touched.length; i++) {
      const row = this.touched[i];
      const amount = <f32>this.totals[row];
      this.totals[row] = 0;
      if (amount == 0) continue;
      this.rows.push(row);
      this.amounts.push(amount);
      score += amount * this.weightOf(row);
    }
    this.touched.length = 0;
    return score;
  }
}
