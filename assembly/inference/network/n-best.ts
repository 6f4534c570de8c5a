import { Row } from '../../numeric/simd';
import { Doubles, Floats, Ints } from '../../numeric/vector';
import { LawlerRanking } from '../shared/lawler';
import { Network } from './network';
import { NetworkInference } from './network-inference';

/** The n best labellings. The best of each subset is one exact inference. */
export class NetworkRanking extends LawlerRanking {
  private inference!: NetworkInference;
  private network!: Network;
  private plan: usize = 0;
  private readonly unlimited: Floats = new Floats();
  private readonly labelling: Ints = new Ints();

  /** Lists them end to end, and returns the best score. It overwrites the network's node scores. */
  run(
    inference: NetworkInference,
    network: Network,
    plan: usize,
    n: i32,
    outputs: Ints,
    scores: Doubles,
  ): f64 {
    this.inference = inference;
    this.network = network;
    this.plan = plan;
    this.unlimited.copyOf(network.nodes, network.nodeCount * network.stride);
    return this.list(this.labelling, network.nodeCount, n, outputs, scores);
  }

  protected solve(parent: i32, split: i32, excluded: Ints): f64 {
    const network = this.network;
    memory.copy(network.nodes, this.unlimited.data, Row.bytes(this.unlimited.length));
    for (let node = 0; node < split; node++) {
      const label = this.choiceOf(parent, node);
      Row.fill(network.row(node), -Infinity, network.stride);
      Row.set(network.row(node), label, this.unlimited[node * network.stride + label]);
    }
    for (let i = 0; i < excluded.length; i++) Row.set(network.row(split), excluded[i], -Infinity);
    return this.inference.maximise(network, this.plan, this.labelling);
  }
}
