import { Store } from '../../features/store/store';
import { refuse } from '../../host';
import { NetworkRanking } from '../../inference/network/n-best';
import { Packet } from '../../numeric/packet';
import { Doubles, Ints } from '../../numeric/vector';
import { LabellingDecoder } from '../shared/labelling-decoder';
import { EDGE_TABLE, Edges } from './edges';
import { Inference } from './inference';
import { Layout, Pairing } from './layout';
import { Method, Plan, Planner } from './planner';
import { Refusal } from './refusal';

/** The most table entries that one n-best list may visit. */
const MOST_RANKING_WORK = 2e9;

/** A label for each node of a graph. */
export class GraphDecoder extends LabellingDecoder {
  readonly inference: Inference;
  readonly planner: Planner;
  readonly layout: Layout;
  private readonly ranking: NetworkRanking = new NetworkRanking();
  readonly plans: Plan[] = [];

  constructor(
    store: Store,
    private readonly edges: Edges,
    labels: i32,
    pairing: Pairing,
    wanted: Method,
  ) {
    super(store, labels);
    const inference = new Inference();
    const layout = new Layout(store, edges, labels, pairing);
    this.inference = inference;
    this.layout = layout;
    this.planner = new Planner(wanted, inference.forest);
    store.table(EDGE_TABLE).setShape(pairing == Pairing.Equal ? 1 : labels, labels);
    store.table(EDGE_TABLE).isNonNegative = pairing == Pairing.Equal;
  }

  decode(example: i32, scores: usize, output: Ints): f64 {
    const plan = this.open(example);
    const network = this.layout.network;
    const wanted = this.planner.wanted;
    if (!this.layout.setScores(scores)) return NaN;
    this.layout.widenIfNegative();
    const method = wanted == Method.AlphaExpansion ? Method.Lp : this.bestMethod(example, plan);
    if (method == Method.Lp) return this.inference.search(wanted, example, network, output);
    return this.inference.maximise(method, network, plan, output);
  }

  marginals(example: i32, scores: usize, marginals: usize): f64 {
    const plan = this.open(example);
    const network = this.layout.network;
    if (!this.layout.setScores(scores)) return NaN;
    // An answer must not depend on the questions before it.
    if (!this.store.isLearning) plan.messages.length = 0;
    const method = this.planner.forMarginals(example, network, plan);
    const edges = this.layout.targetsIn(marginals);
    const logZ = this.inference.marginals(method, network, plan, marginals, edges);
    this.layout.fold(marginals);
    return logZ;
  }

  nBest(example: i32, scores: usize, n: i32, outputs: Ints, outputScores: Doubles): f64 {
    const plan = this.open(example);
    const network = this.layout.network;
    if (!this.layout.setScores(scores)) return NaN;
    const method = this.planner.exactMethod(example, network, plan);
    if (method == Method.LoopyBp) refuse(Refusal.TooWideToRank, example, plan.width);
    // However small its tables, a node costs as much as a few dozen entries.
    const work = (plan.entries + 64.0 * network.nodeCount) * network.nodeCount;
    const most = 1 + Math.floor(MOST_RANKING_WORK / work);
    if (n > most) refuse(Refusal.TooManyToRank, example, most);
    return this.ranking.run(this.inference.exact(method), network, plan.steps.data, n, outputs, outputScores);
  }

  /** Reads what a chain does, without any forbidden pairs. */
  constrain(_example: i32, scores: usize, packet: Packet): void {
    this.limitNodes(scores, packet);
    packet.take(2 * packet.int());
  }

  bestMethod(example: i32, plan: Plan): Method {
    return this.planner.forBest(example, this.layout.network, plan);
  }

  /** Opens the example in the layout, and returns its plan. */
  open(example: i32): Plan {
    this.layout.open(example);
    while (this.plans.length <= example) this.plans.push(new Plan());
    const plan = this.plans[example];
    if (plan.version != this.edges.version) {
      plan.version = this.edges.version;
      plan.exact = Method.Auto;
      plan.components.count = plan.lpState.length = 0;
    }
    return plan;
  }
}
