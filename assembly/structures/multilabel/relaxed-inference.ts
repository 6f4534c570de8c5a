import { NetworkLp } from '../../inference/lp/network-lp';
import { LoopyBp } from '../../inference/network/loopy-bp';
import { Network } from '../../inference/network/network';
import { NetworkInference } from '../../inference/network/network-inference';
import { Floats, Ints } from '../../numeric/vector';

/** The LP's least relative tolerance. */
export const TIGHTEST: f64 = 1e-5;
/** How many updates of an edge branch and bound may spend on a prediction. */
const SEARCH_BUDGET: f64 = 1e6;

/** For edges too many for exact inference: the LP stands in for the maximum, and loopy belief propagation for the sum. */
export class RelaxedInference extends NetworkInference {
  readonly lp: NetworkLp = new NetworkLp();
  private readonly loopy: LoopyBp = new LoopyBp();
  private readonly messages: Floats = new Floats();
  private readonly beliefs: Floats = new Floats();

  maximise(network: Network, _plan: usize, labelling: Ints): f64 {
    const lp = this.lp;
    lp.relativeTolerance = TIGHTEST;
    if (lp.solve(network) > -Infinity && !lp.isIntegral) lp.search(SEARCH_BUDGET);
    labelling.copyOf(lp.labelling.data, network.nodeCount);
    return lp.bound > -Infinity ? lp.labellingScore : lp.bound;
  }

  marginals(network: Network, _plan: usize, nodes: usize, edges: usize): f64 {
    return this.loopy.run(network, this.messages.zeros(LoopyBp.messageCount(network)), nodes, edges);
  }

  logZ(network: Network, plan: usize): f64 {
    return this.marginals(network, plan, this.beliefs.resize(network.nodeCount * network.stride), 0);
  }
}
