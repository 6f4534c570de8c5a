import { Store } from '../../features/store/store';
import { Forest } from '../../inference/network/forest';
import { JunctionTree } from '../../inference/network/junction-tree/junction-tree';
import { JunctionTreePlanner } from '../../inference/network/junction-tree/junction-tree-plan';
import { NetworkInference } from '../../inference/network/network-inference';
import { Row } from '../../numeric/simd';
import { Ints } from '../../numeric/vector';
import { LabelSetDecoder, PAIR_TABLE } from './decoder';
import { LabelNetwork } from './label-network';

/** Labels with edges. An example's second site has a part for each edge: that both its labels are present. */
export class LinkedDecoder extends LabelSetDecoder {
  readonly network: LabelNetwork;
  readonly plan: Ints = new Ints();
  /** The last that `inference` found. */
  readonly labelling: Ints = new Ints();
  inference!: NetworkInference;
  private readonly beliefs: LabelNetwork;

  /** `ends` has two labels for each edge. */
  constructor(store: Store, labels: i32, ends: usize, edgeCount: i32) {
    super(store, labels);
    const copy = new Ints();
    copy.copyOf(ends, 2 * edgeCount);
    this.network = new LabelNetwork(labels, copy);
    this.beliefs = new LabelNetwork(labels, copy);
    store.table(PAIR_TABLE).setShape(1, max(1, edgeCount));
  }

  /** Chooses exact inference if the edges have no cycle or `allowsCycles`, and says whether it did. */
  planExactly(allowsCycles: bool): bool {
    const forest = new Forest();
    if (forest.plan(this.network, this.plan)) this.inference = forest;
    else if (allowsCycles && new JunctionTreePlanner().plan(this.network, Infinity, this.plan))
      this.inference = new JunctionTree();
    else return false;
    return true;
  }

  decode(example: i32, scores: usize, output: Ints): f64 {
    const score = this.inference.maximise(this.read(example, scores), this.plan.data, this.labelling);
    output.zeros(this.outputWords);
    for (let label = 0; label < this.labels; label++)
      if (this.labelling[label] != 0) LabelSetDecoder.flip(output.data, label);
    return score;
  }

  marginals(example: i32, scores: usize, marginals: usize): f64 {
    const beliefs = this.beliefs;
    beliefs.clear();
    const logZ = this.inference.marginals(
      this.read(example, scores),
      this.plan.data,
      beliefs.nodes,
      beliefs.tables,
    );
    Row.fill(marginals, 0, this.store.partCount(example));
    beliefs.write(marginals, marginals + Row.bytes(this.stride));
    return logZ;
  }

  logZ(example: i32, scores: usize, _scratch: usize): f64 {
    return this.inference.logZ(this.read(example, scores), this.plan.data);
  }

  /** Gives the network the example's scores. */
  read(example: i32, scores: usize): LabelNetwork {
    this.network.read(scores, this.absences(example, scores), scores + Row.bytes(this.stride));
    return this.network;
  }
}
