import { FIRST_PART } from '../../features/store/joint-parts';
import { Parts } from '../../features/store/parts';
import { Store } from '../../features/store/store';
import { Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { Prior } from '../priors/prior';
import { LinearFeatures } from './linear';

/** The features of `JointParts`. */
export class JointFeatures extends LinearFeatures {
  private readonly aimedRows: Ints = new Ints();
  private readonly aimedAmounts: Floats = new Floats();

  constructor(
    store: Store,
    prior: Prior,
    private readonly partRows: Ints[],
  ) {
    super(store, prior);
  }

  scoreSite(site: i32, scores: usize): void {
    super.scoreSite(site, scores);
    for (let part = FIRST_PART; part < this.partRows[site].length; part++) this.scorePart(site, part, scores);
  }

  scorePart(site: i32, state: i32, scores: usize): bool {
    Row.set(scores, state, this.active[this.store.tables[0].handles[this.partRows[site][state]]]);
    return false;
  }

  aim(change: Parts): void {
    for (let i = 0; i < change.count; i++) {
      const part = Parts.at(change.data, i);
      this.include(part.site, part.state, part.amount);
    }
    this.aimAtIncluded();
  }

  aimDense(example: i32, change: usize): void {
    for (let part = FIRST_PART; part < this.partRows[example].length; part++)
      this.include(example, part, Row.get(change, part));
    this.aimAtIncluded();
  }

  /** Slots never move here, but more will come: a solver's flat vectors must be those of `Weights.newVector`. */
  flatten(_copies: i32 = 0, _bytes: i64 = 0): i32 {
    return this.weights.length;
  }

  get addsRows(): bool {
    return false;
  }

  private include(example: i32, part: i32, amount: f32): void {
    if (amount == 0) return;
    this.aimedRows.push(this.partRows[example][part]);
    this.aimedAmounts.push(amount);
  }

  private aimAtIncluded(): void {
    const count = this.aimedRows.length;
    this.columnSum.begin();
    this.columnSum.add(this.store.tables[0], this.aimedRows.data, this.aimedAmounts.data, count, 0, 1);
    this.columnSum.end();
    this.aimedRows.length = this.aimedAmounts.length = 0;
  }
}
