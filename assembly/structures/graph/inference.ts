import { refuse } from '../../host';
import { NetworkLp } from '../../inference/lp/network-lp';
import { Forest } from '../../inference/network/forest';
import { GraphCut } from '../../inference/network/graph-cut';
import { JunctionTree } from '../../inference/network/junction-tree/junction-tree';
import { LoopyBp } from '../../inference/network/loopy-bp';
import { Network } from '../../inference/network/network';
import { NetworkInference } from '../../inference/network/network-inference';
import { Row } from '../../numeric/simd';
import { Ints } from '../../numeric/vector';
import { Method, Plan } from './planner';
import { Refusal } from './refusal';

/** In training, the LP's error is this share of the duality gap. */
const GAP_SHARE = 0.3;
/** It also falls with each solve as if the gap were this over their number, for not every solver has a gap. */
const PATIENCE = 10.0;
/** A solve that runs out of iterations gets this many more the next time, for short runs never settle near-ties. */
const TRAINING_ITERATIONS = 300;
const MOST_UNSETTLED = 30;
const PREDICTION_TOLERANCE = 1e-6;
/** Work is counted in updates of one edge: what a prediction may spend on the LP, and then on branch and bound. */
const LP_WORK = 20_000_000;
const SHORT_SEARCH: f64 = 200_000;
const LONG_SEARCH: f64 = 50_000_000;
/** An associative network with more edges is left to α-expansion. */
const MOST_LP_EDGES = 20_000;

/** Runs the method that was chosen for a network. */
export class Inference {
  readonly forest: Forest = new Forest();
  readonly lp: NetworkLp = new NetworkLp();
  private readonly junctionTree: JunctionTree = new JunctionTree();
  private readonly cut: GraphCut = new GraphCut();
  private readonly loopy: LoopyBp = new LoopyBp();

  /** That of Forest or JunctionTree. */
  exact(method: Method): NetworkInference {
    if (method == Method.Forest) return this.forest;
    return this.junctionTree;
  }

  /** By Forest, JunctionTree or MinCut. Returns the score. */
  maximise(method: Method, network: Network, plan: Plan, labelling: Ints): f64 {
    if (method == Method.MinCut) return this.cut.maximise(network, labelling);
    return this.exact(method).maximise(network, plan.steps.data, labelling);
  }

  /** Solves the LP from where its last solve ended, and returns an upper bound on how far it lies above `base`. */
  relax(network: Network, plan: Plan, base: f64, gap: f64): f64 {
    const lp = this.lp;
    const patience = PATIENCE / ++plan.solves;
    lp.relativeTolerance = GAP_SHARE * min(gap, patience);
    // Where the hinge is 0, a share of it would ask for the last digit.
    lp.tolerance = lp.relativeTolerance * min(1, patience);
    lp.offset = base > -Infinity ? -base : 0;
    lp.maxIterations = TRAINING_ITERATIONS * (1 + plan.unsettled);
    const bound = lp.solve(network, plan.lpState);
    if (!lp.isConverged && plan.unsettled < MOST_UNSETTLED) plan.unsettled++;
    plan.isIntegral = lp.point.isIntegral;
    return bound - base;
  }

  /** The best labelling that can be found where no exact method was chosen. Returns its score. */
  search(wanted: Method, example: i32, network: Network, labelling: Ints): f64 {
    const lp = this.lp;
    const isFree = wanted != Method.Lp && wanted != Method.BranchAndBound;
    const mayCut = isFree && network.isAssociative;
    if (mayCut && (wanted == Method.AlphaExpansion || network.edgeCount > MOST_LP_EDGES))
      return this.cut.maximise(network, labelling);
    lp.relativeTolerance = PREDICTION_TOLERANCE;
    lp.tolerance = 0;
    // A node that a huge feature has settled must not loosen the tolerance for the rest.
    lp.offset = -bestOfNodes(network);
    lp.maxIterations = max(100, min(2000, LP_WORK / max(1, network.edgeCount)));
    lp.solve(network);
    if (isFree) lp.search(SHORT_SEARCH);
    if (wanted == Method.BranchAndBound && !lp.search(LONG_SEARCH))
      refuse(Refusal.Unproved, example, lp.bound - lp.labellingScore);
    labelling.copyOf(lp.labelling.data, network.nodeCount);
    const mayImprove = mayCut && !lp.isProved && lp.labellingScore > -Infinity;
    return mayImprove ? this.cut.improve(network, labelling) : lp.labellingScore;
  }

  /** By Forest, JunctionTree or LoopyBp, as `Forest.marginals` describes. */
  marginals(method: Method, network: Network, plan: Plan, nodes: usize, edges: usize): f64 {
    if (method != Method.LoopyBp) return this.exact(method).marginals(network, plan.steps.data, nodes, edges);
    plan.messages.padTo(LoopyBp.messageCount(network));
    return this.loopy.run(network, plan.messages.data, nodes, edges);
  }
}

/** The sum of each node's highest score. */
function bestOfNodes(network: Network): f64 {
  let sum: f64 = 0;
  for (let node = 0; node < network.nodeCount; node++) {
    let top: f32 = -Infinity;
    for (let label = 0; label < network.labels; label++) top = max(top, Row.get(network.row(node), label));
    sum += top;
  }
  return isFinite(sum) ? sum : 0;
}
