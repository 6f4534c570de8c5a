// The n best labellings by Lawler's method. What is left once a labelling is listed splits into a part for each node:
// the labellings that agree with it before that node and differ there. Each part's best is one exact inference.

import { Network } from '../../inference/network/network';
import { Heap } from '../../numeric/heap';
import { Row } from '../../numeric/simd';
import { Doubles, Floats, Ints } from '../../numeric/vector';
import { Inference } from './inference';
import { Method, Plan } from './planner';

export class Ranking {
  private readonly queue: Heap = new Heap();
  /** For each part, the rank of the labelling that it split from, and the node at which it differs. −1 for the whole. */
  private readonly ranks: Ints = new Ints();
  private readonly nodes: Ints = new Ints();
  /** For each rank, the part whose best it was. */
  private readonly parts: Ints = new Ints();
  private readonly unlimited: Floats = new Floats();
  private readonly labelling: Ints = new Ints();

  constructor(private readonly inference: Inference) {}

  /** Lists them end to end, and returns the best score. It overwrites the network's node scores. */
  run(method: Method, network: Network, plan: Plan, n: i32, outputs: Ints, scores: Doubles): f64 {
    this.unlimited.copyOf(network.nodes, network.nodeCount * network.stride);
    this.queue.clear();
    this.ranks.length = this.nodes.length = this.parts.length = outputs.length = scores.length = 0;
    const best = this.addPart(method, network, plan, -1, -1, outputs);
    for (let rank = 0; rank < n && !this.queue.isEmpty; rank++) {
      const part = this.queue.pop();
      this.parts.push(part);
      scores.push(this.solve(method, network, plan, part, outputs));
      outputs.append(this.labelling.data, network.nodeCount);
      for (let node = max(0, this.nodes[part]); node < network.nodeCount && rank + 1 < n; node++)
        this.addPart(method, network, plan, rank, node, outputs);
    }
    return best;
  }

  private addPart(method: Method, network: Network, plan: Plan, rank: i32, node: i32, outputs: Ints): f64 {
    const part = this.ranks.length;
    this.ranks.push(rank);
    this.nodes.push(node);
    const score = this.solve(method, network, plan, part, outputs);
    if (score > -Infinity) this.queue.push(-score, part);
    return score;
  }

  private solve(method: Method, network: Network, plan: Plan, part: i32, outputs: Ints): f64 {
    const size = network.nodeCount;
    const split = this.nodes[part];
    memory.copy(network.nodes, this.unlimited.data, Row.bytes(this.unlimited.length));
    for (let node = 0; node < split; node++) {
      const label = outputs[this.ranks[part] * size + node];
      Row.fill(network.row(node), -Infinity, network.stride);
      Row.set(network.row(node), label, this.unlimited[node * network.stride + label]);
    }
    for (let same = part; split >= 0 && this.nodes[same] == split; same = this.parts[this.ranks[same]])
      Row.set(network.row(split), outputs[this.ranks[same] * size + split], -Infinity);
    return this.inference.maximise(method, network, plan, this.labelling);
  }
}
