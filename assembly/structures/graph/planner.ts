import { refuse } from '../../host';
import { Forest } from '../../inference/network/forest';
import { JunctionTreePlanner } from '../../inference/network/junction-tree/junction-tree-plan';
import { Network } from '../../inference/network/network';
import { Components } from '../../inference/shared/components';
import { Floats, Ints } from '../../numeric/vector';
import { Refusal } from './refusal';

export enum Method {
  Auto,
  Forest,
  JunctionTree,
  MinCut,
  Lp,
  BranchAndBound,
  AlphaExpansion,
  LoopyBp,
}

/** What a junction tree is for, which decides how large a one pays. */
export enum Purpose {
  /** Predictions and marginals, where the other methods are only approximate. */
  Answers,
  /** Training for the hinge, where a warm LP serves as well. */
  Violations,
  /** The compact QP, in which every entry is a variable. */
  Polytope,
}

/** For each purpose, the entries that any graph may have. A large one may have so many for each node and edge. */
const FREE_ENTRIES: StaticArray<i32> = [1 << 21, 1 << 17, 1 << 14];
const ENTRIES_PER_ITEM: StaticArray<i32> = [1024, 1024, 16];
/** The most that is ever chosen, and the most for a user who insists. */
const MOST_CHOSEN = <f64>(1 << 24);
export const MOST_ENTRIES = <f64>(1 << 26);

/** What is known of one example's graph, and what inference keeps from one visit to the next. */
export class Plan {
  /** The `Edges.version` that it was made for. */
  version: i32 = -1;
  /** Forest or JunctionTree, along `steps`; LoopyBp if the graph is too wide for them; Auto until that is known. */
  exact: Method = Method.Auto;
  readonly steps: Ints = new Ints();
  /** Of the junction tree, or as far as the search for one came. */
  width: i32 = 0;
  /** About the work of one exact inference. */
  entries: f64 = 0;
  readonly components: Components = new Components();
  readonly lpState: Ints = new Ints();
  readonly messages: Floats = new Floats();
  /** How often the LP was solved, and whether its last solution was integral. */
  solves: i32 = 0;
  /** How many of those solves ran out of iterations. */
  unsettled: i32 = 0;
  isIntegral: bool = true;
}

/** Chooses the method for each graph. */
export class Planner {
  purpose: Purpose = Purpose.Answers;
  readonly junctionTrees: JunctionTreePlanner = new JunctionTreePlanner();

  constructor(
    readonly wanted: Method,
    private readonly forest: Forest,
  ) {}

  /** Forest, JunctionTree, MinCut or Lp. */
  forBest(example: i32, network: Network, plan: Plan): Method {
    const wanted = this.wanted;
    if (wanted == Method.Lp || wanted == Method.BranchAndBound) return Method.Lp;
    const isOpen = wanted != Method.Forest && wanted != Method.JunctionTree;
    if (isOpen && network.isAssociative && network.labels <= 2) return Method.MinCut;
    const exact = this.exactMethod(example, network, plan);
    return exact == Method.LoopyBp ? Method.Lp : exact;
  }

  /** Forest, JunctionTree or LoopyBp. */
  forMarginals(example: i32, network: Network, plan: Plan): Method {
    return this.wanted == Method.LoopyBp ? Method.LoopyBp : this.exactMethod(example, network, plan);
  }

  /** Forest or JunctionTree, or LoopyBp for a graph that is too wide. */
  exactMethod(example: i32, network: Network, plan: Plan): Method {
    if (plan.exact != Method.Auto) return plan.exact;
    const wanted = this.wanted;
    const items = <f64>network.nodeCount + network.edgeCount;
    plan.steps.length = 0;
    if (wanted != Method.JunctionTree && this.forest.plan(network, plan.steps)) {
      plan.entries = items * network.labels * network.labels;
      plan.exact = Method.Forest;
      return plan.exact;
    }
    const insists = wanted == Method.Forest || wanted == Method.JunctionTree;
    const paying = max<f64>(FREE_ENTRIES[this.purpose], items * ENTRIES_PER_ITEM[this.purpose]);
    const limit = insists ? MOST_ENTRIES : min(MOST_CHOSEN, paying);
    const isNarrow = this.junctionTrees.plan(network, limit, plan.steps);
    plan.width = this.junctionTrees.width;
    plan.entries = this.junctionTrees.entries;
    if (wanted == Method.Forest) refuse(Refusal.HasCycle, example, max(2, plan.width));
    if (insists && !isNarrow) refuse(Refusal.TooWide, example, plan.width);
    if (!isNarrow) plan.steps.free();
    plan.exact = isNarrow ? Method.JunctionTree : Method.LoopyBp;
    return plan.exact;
  }
}
