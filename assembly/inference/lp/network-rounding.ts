import { Incidence } from '../../numeric/incidence';
import { Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { Network } from '../network/network';
import { LocalPoint } from './local-point';

const MAX_SWEEPS = 20;

/** Turns a fractional point into a labelling that no change of one node improves. */
export class NetworkRounding {
  readonly labelling: Ints = new Ints();

  private network: Network = new Network();
  private links: Incidence = new Incidence();
  private readonly queue: Ints = new Ints();
  private readonly isWaiting: Ints = new Ints();
  private readonly scores: Floats = new Floats();

  /** `links` indexes the network's `ends`, and `multipliers` has a padded row for each. Returns the score. */
  run(network: Network, links: Incidence, point: LocalPoint, multipliers: usize, penalty: f32): f64 {
    this.network = network;
    this.links = links;
    this.scores.resize(network.stride);
    this.labelling.copyOf(point.soleLabels.data, network.nodeCount);
    this.isWaiting.zeros(network.nodeCount);
    // Breadth first, so that ties on a tree are broken consistently.
    const queue = this.queue;
    queue.length = 0;
    for (let root = 0, next = 0; root < network.nodeCount; root++) {
      if (this.labelling[root] >= 0) continue;
      this.isWaiting[root] = 1;
      for (queue.push(root); next < queue.length; next++) {
        this.choose(queue[next], point, multipliers, penalty);
        this.enqueueNeighbours(queue[next], true);
      }
    }
    this.improve();
    return network.score(this.labelling.data);
  }

  /** Weighs the node's marginals against what each label loses, by the multipliers, beside labelled neighbours. */
  private choose(node: i32, point: LocalPoint, multipliers: usize, penalty: f32): void {
    const network = this.network;
    for (let label = 0; label < network.labels; label++) {
      const amount = Row.get(point.row(node), label);
      const isForbidden = Row.get(network.row(node), label) == -Infinity;
      this.scores[label] = isForbidden ? -Infinity : penalty * (amount > 0 ? amount : -4);
    }
    this.addEdges(node, multipliers);
    this.labelling[node] = this.bestLabel(0);
  }

  /** Iterated conditional modes, from the nodes in the queue. */
  private improve(): void {
    const network = this.network;
    const queue = this.queue;
    for (let next = 0; next < queue.length && next / MAX_SWEEPS < network.nodeCount; next++) {
      const node = queue[next];
      this.isWaiting[node] = 0;
      Row.scale(this.scores.data, network.row(node), 1, network.stride);
      this.addEdges(node, 0);
      const label = this.bestLabel(this.labelling[node]);
      if (label == this.labelling[node]) continue;
      this.labelling[node] = label;
      this.enqueueNeighbours(node, false);
    }
  }

  private enqueueNeighbours(node: i32, onlyUnlabelled: bool): void {
    const links = this.links;
    for (let i = links.starts[node]; i < links.starts[node + 1]; i++) {
      const other = this.network.end(links.places[i] ^ 1);
      if (this.isWaiting[other] || (onlyUnlabelled && this.labelling[other] >= 0)) continue;
      this.isWaiting[other] = 1;
      this.queue.push(other);
    }
  }

  /** Adds the scores of the edges to labelled neighbours, and their multipliers unless that address is 0. */
  private addEdges(node: i32, multipliers: usize): void {
    const network = this.network;
    const stride = network.stride;
    const links = this.links;
    const scores = this.scores.data;
    for (let i = links.starts[node]; i < links.starts[node + 1]; i++) {
      const link = links.places[i];
      const other = this.labelling[network.end(link ^ 1)];
      if (other < 0) continue;
      const table = network.table(link >> 1);
      if (network.isAssociative) Row.bump(scores, other, Row.get(table, other));
      else if (link & 1) Row.addScaled(scores, table + Row.bytes(other * stride), 1, stride);
      else
        for (let own = 0; own < network.labels; own++)
          Row.bump(scores, own, Row.get(table, own * stride + other));
      if (multipliers != 0) Row.addScaled(scores, multipliers + Row.bytes(link * stride), 1, stride);
    }
  }

  private bestLabel(best: i32): i32 {
    for (let label = 0; label < this.network.labels; label++)
      if (this.scores[label] > this.scores[best]) best = label;
    return best;
  }
}
