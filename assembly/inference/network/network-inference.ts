import { Ints } from '../../numeric/vector';
import { Network } from './network';

/** A way to find the best labelling of a network, and its marginals. `plan` is what its planner made of the edges. */
export abstract class NetworkInference {
  /** Makes `labelling` the best one and returns its score, or −∞ if every labelling is forbidden. */
  abstract maximise(network: Network, plan: usize, labelling: Ints): f64;
  /** Writes the marginals of nodes, adds those of edges, and returns log Z: see `Forest.marginals`. */
  abstract marginals(network: Network, plan: usize, nodes: usize, edges: usize): f64;
  /** log Z alone, or −∞ if every labelling is forbidden. */
  abstract logZ(network: Network, plan: usize): f64;
}
