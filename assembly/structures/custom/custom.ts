import { SiteReader } from '../../features/site-reader';
import { JointParts } from '../../features/store/joint-parts';
import { Parts } from '../../features/store/parts';
import { refuse, search } from '../../host';
import { packet } from '../../io';
import { Packet } from '../../numeric/packet';
import { Doubles, Floats, Ints } from '../../numeric/vector';
import { Structure } from '../structure';
import { CustomDecoder } from './decoder';

const WORSE_THAN_TRUTH = 0;
/** The host's search may add scores in f32. This share of their sizes is put down to rounding. */
const ROUNDING = 1e-5;

/**
 * The train half of `CustomDecoder`. An example is one site of one state, whose attributes are the joint features of the
 * true output. The host's search hands back the features of its answer.
 */
export class Custom extends Structure {
  private parts!: JointParts;
  /** By row: the true output's amount less the answer's. It is zero between calls. */
  private readonly totals: Doubles = new Doubles();
  private readonly touched: Ints = new Ints();
  private readonly rows: Ints = new Ints();
  private readonly amounts: Floats = new Floats();
  /** Of the terms in `totals`: Σ |amount · weight|. */
  private size: f64 = 0;

  constructor(private readonly custom: CustomDecoder) {
    super(custom);
  }

  newJointParts(): JointParts | null {
    this.parts = new JointParts(this.store);
    return this.parts;
  }

  readTargets(_packet: Packet): void {}

  target(example: i32, parts: Parts): void {
    parts.clear();
    parts.add(example, 0, 1);
  }

  /** The example may gain parts, which `scores` then lacks. */
  violate(example: i32, _scores: usize, lossScale: f32, difference: Parts, _longestPiece: i32): f64 {
    const store = this.store;
    const loss = search(example, lossScale != 0);
    this.size = lossScale * loss;
    store.open(example);
    for (let i = 0; i < store.count; i++) this.add(store.row(i), store.value(i));
    for (let left = this.custom.readCount(); left > 0; left--) {
      const value = SiteReader.value(packet);
      const row = this.custom.table.firstNamedRow + this.custom.table.names.read(packet, true);
      this.add(row, -this.custom.scales.scaled(row, value));
    }
    const violation = lossScale * loss - this.gather();
    if (violation < -ROUNDING * this.size) refuse(WORSE_THAN_TRUTH, example, -violation);
    difference.clear();
    this.parts.list(example, this.rows, this.amounts, difference);
    if (difference.count > 0 || loss > 0) difference.endPiece(0, 0, loss);
    return max(0, violation);
  }

  /** The loss is the host's, and no sum over parts. Only solvers that it refuses would ask. */
  addLoss(_example: i32, _scores: usize, _scale: f32): void {}

  private add(row: i32, amount: f32): void {
    this.custom.table.handles.padTo(row + 1);
    this.totals.padTo(row + 1);
    this.totals[row] += amount;
    this.touched.push(row);
    this.size += abs(amount * this.custom.weightOf(row));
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
      score += amount * this.custom.weightOf(row);
    }
    this.touched.length = 0;
    return score;
  }
}
