import { Incidence } from '../../numeric/incidence';
import { Row } from '../../numeric/simd';
import { Floats } from '../../numeric/vector';
import { Network } from '../network/network';
import { EdgeProblem } from './edge-problem';
import { Pairs } from './pairs';

/** The labels that a search has left to each node, and which to decide next. A choice is an index into the nodes' rows. */
export class NetworkBranching {
  /** A padded row for each node: 0 for each permitted label, and −∞ for the rest. */
  readonly masks: Floats = new Floats();
  private network: Network = new Network();

  /** Permits all that the network's own scores do. */
  reopen(network: Network): void {
    const masks = this.masks.resize(network.nodeCount * network.stride);
    const none = f32x4.splat(-Infinity);
    this.network = network;
    for (let at: usize = 0; at < Row.bytes(this.masks.length); at += 16)
      v128.store(masks + at, v128.and(none, f32x4.eq(v128.load(network.nodes + at), none)));
    for (let node = 0; node < network.nodeCount; node++)
      Row.forbidPadding(this.masks.at(node * network.stride), network.labels);
  }

  decide(choice: i32, isTaken: bool): void {
    const stride = this.network.stride;
    if (isTaken) Row.fill(this.masks.at(choice - (choice % stride)), -Infinity, stride);
    this.masks[choice] = isTaken ? 0 : -Infinity;
  }

  /** Writes a node's permitted scores, with −∞ for the rest, and returns their address. */
  permitted(node: i32, scores: usize): usize {
    const stride = this.network.stride;
    const masks = this.masks.at(node * stride);
    const row = this.network.row(node);
    for (let at: usize = 0; at < Row.bytes(stride); at += 16) {
      const mask = v128.load(masks + at);
      v128.store(scores + at, v128.bitselect(v128.load(row + at), mask, f32x4.eq(mask, f32x4.splat(0))));
    }
    return scores;
  }

  /**
   * The likeliest label of the node that is least sure, weighted by what its edges gain from being fractional; −1 if no
   * node is open. `pairs` has `Pairs.words` for each edge, and `means` a padded row of marginals for each node.
   */
  choose(links: Incidence, problem: EdgeProblem, pairs: usize, means: usize, penalty: f64): i32 {
    const network = this.network;
    const stride = network.stride;
    const pairBytes = Row.bytes(Pairs.words(network.labels));
    let choice = -1;
    let highest: f64 = -1;
    for (let node = 0; node < network.nodeCount; node++) {
      let open = 0;
      for (let label = 0; label < network.labels; label++)
        open += i32(this.masks[node * stride + label] == 0);
      if (open < 2 || links.degree(node) == 0) continue;
      const row = means + Row.bytes(node * stride);
      const top = Row.max(row, stride);
      let importance = 1e-3 * penalty;
      for (let i = links.starts[node]; i < links.starts[node + 1]; i++) {
        const edge = links.places[i] >> 1;
        importance += swapLoss(problem, network.table(edge), pairs + pairBytes * edge, penalty);
      }
      const priority = importance * max<f64>(0, 1 - top);
      if (priority <= highest) continue;
      highest = priority;
      choice = node * stride + Row.indexOf(row, top);
    }
    return choice;
  }
}

/** What an edge would lose if two of its pairs swapped partners, summed over its pairs by weight. */
function swapLoss(problem: EdgeProblem, table: usize, pairs: usize, penalty: f64): f64 {
  let sum: f64 = 0;
  for (let one = Pairs.at(pairs, 1); one < Pairs.end(pairs); one += 8) {
    const first = Pairs.first(one);
    const second = Pairs.second(one);
    for (let other = Pairs.at(pairs, 0); other < one; other += 8) {
      const otherFirst = Pairs.first(other);
      const otherSecond = Pairs.second(other);
      const kept = problem.score(table, first, second) + problem.score(table, otherFirst, otherSecond);
      const swapped = problem.score(table, first, otherSecond) + problem.score(table, otherFirst, second);
      sum += min<f64>(abs(kept - swapped), 100 * penalty) * Pairs.weight(one) * Pairs.weight(other);
    }
  }
  return sum;
}
