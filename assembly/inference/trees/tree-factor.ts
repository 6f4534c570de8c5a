import { Doubles, Ints } from '../../numeric/vector';
import { ArgmaxFactor } from '../lp/argmax-factor';
import { Arcs, TreeSearch } from './arcs';
import { PairedArcs } from './paired-arcs';

/** A tree with less weight is left out of a mixture, which keeps that sparse. */
export const LEAST_WEIGHT: f64 = 1e-5;

/** Allows the sets of arcs that are trees. It has a link for each arc. */
export abstract class TreeFactor extends ArgmaxFactor {
  private readonly onArcs: Ints = new Ints();

  constructor(protected readonly arcs: PairedArcs) {
    super();
  }

  /** Makes `marginals` those of the distribution, without the trees of less than this weight. */
  mixture(leastWeight: f64, marginals: Doubles): void {
    // One tree at least has that much.
    const least = min(leastWeight, 0.5 / <f64>this.count);
    let total: f64 = 0;
    marginals.zeros(this.size);
    for (let c = 0; c < this.count; c++) if (this.weights[c] > least) total += this.weights[c];
    for (let c = 0; c < this.count; c++) {
      if (!(this.weights[c] > least)) continue;
      for (let i = this.starts[c], share = this.weights[c] / total; i < this.starts[c + 1]; i++)
        marginals[this.onLinks[i]] += share;
    }
  }

  /** Makes `marginals` those of the best tree for these scores. */
  corner(scores: Doubles, marginals: Doubles): void {
    const onArcs = this.onArcs;
    onArcs.length = 0;
    this.argmax(scores.data, onArcs);
    marginals.zeros(this.size);
    for (let i = 0; i < onArcs.length; i++) marginals[onArcs[i]] = 1;
  }
}

/** Finds trees by a search of all arcs, with the missing ones forbidden. */
export class DenseTreeFactor extends TreeFactor {
  private readonly table: Arcs = new Arcs();

  constructor(
    arcs: PairedArcs,
    private readonly search: TreeSearch,
  ) {
    super(arcs);
  }

  reset(): void {
    super.reset();
    this.table.reset(this.arcs.length, -Infinity);
  }

  argmax(scores: usize, onLinks: Ints): f64 {
    const words = this.arcs.words;
    const heads = this.arcs.heads;
    for (let arc = 0; arc < this.size; arc++)
      this.table.set(words[arc], heads[arc], load<f64>(scores + 8 * arc));
    this.search.run(this.table);
    for (let arc = 0; arc < this.size; arc++) {
      if (this.search.heads[words[arc] - 1] == heads[arc]) onLinks.push(arc);
    }
    return 0;
  }

  cost(): f64 {
    return 1 + <f64>this.table.values.length / 2;
  }
}
