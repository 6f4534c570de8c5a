import { floatCount } from '../../../numeric/memory';
import { Quad, Row } from '../../../numeric/simd';
import { Floats, Ints } from '../../../numeric/vector';
import { LinkTables } from '../link-tables';
import { Network } from '../network';
import { NetworkInference } from '../network-inference';
import { CliqueTables } from './clique-tables';
import { Clique, Cliques } from './cliques';
import { Run } from './run';

/** Exact inference on a network of low treewidth, along a plan from `JunctionTreePlanner`. Its methods are `Forest`'s. */
export class JunctionTree extends NetworkInference {
  private readonly links: LinkTables = new LinkTables();
  private readonly tables: Floats = new Floats();
  private readonly message: Floats = new Floats();
  private readonly row: Floats = new Floats();
  /** For each member of one clique, a table over the labels of the clique's node and its own. */
  private readonly pairs: Floats = new Floats();
  /** Whether a clique's table holds anything yet. */
  private readonly isFilled: Ints = new Ints();

  maximise(network: Network, plan: usize, labelling: Ints): f64 {
    const cliques = changetype<Cliques>(plan);
    labelling.zeros(network.nodeCount);
    if (this.collect(network, cliques, true) == -Infinity) return -Infinity;
    for (let index = cliques.count - 1; index >= 0; index--) {
      const clique = cliques.at(index);
      let state = 0;
      for (let i = 0; i < clique.width; i++)
        state = state * network.labels + labelling[cliques.member(clique, i)];
      const column = this.tables.at(clique.offset + state);
      let best = 0;
      for (let label = 1; label < network.labels; label++)
        if (Row.get(column, label * clique.slab) > Row.get(column, best * clique.slab)) best = label;
      labelling[clique.node] = best;
    }
    return network.score(labelling.data);
  }

  logZ(network: Network, plan: usize): f64 {
    return this.collect(network, changetype<Cliques>(plan), false);
  }

  marginals(network: Network, plan: usize, nodes: usize, edges: usize): f64 {
    const cliques = changetype<Cliques>(plan);
    const logZ = this.collect(network, cliques, false);
    for (let index = cliques.count - 1; index >= 0 && logZ > -Infinity; index--) {
      const clique = cliques.at(index);
      const row = nodes + Row.bytes(clique.node * network.stride);
      CliqueTables.condition(cliques, clique, network.labels, this.tables.data, this.message.data);
      Row.fill(row, 0, network.stride);
      for (let label = 0; label < network.labels; label++)
        Row.set(row, label, Run.sum(this.tables.at(clique.offset + label * clique.slab), clique.slab));
      if (edges != 0) this.spread(network, cliques, clique, edges);
    }
    return logZ;
  }

  /** Eliminates the nodes in turn, and returns the best score or log Z. */
  private collect(network: Network, cliques: Cliques, isMax: bool): f64 {
    const labels = network.labels;
    const tables = this.tables.resize(cliques.entries);
    const message = this.message.resize(Quad.pad(cliques.largestSlab));
    this.links.open(network, cliques.repeats);
    this.isFilled.zeros(cliques.count);
    let total: f64 = 0;
    for (let index = 0; index < cliques.count; index++) {
      const clique = cliques.at(index);
      const table = tables + Row.bytes(clique.offset);
      if (!this.isFilled[index]) total += this.fill(network, cliques, index);
      if (clique.parent >= 0 && !this.isFilled[clique.parent])
        total += this.fill(network, cliques, clique.parent);
      CliqueTables.maxOut(table, labels, clique.slab, message);
      if (!isMax) CliqueTables.sumOut(table, labels, clique.slab, message);
      // Every message has its maximum taken off, so that f32 keeps the small differences.
      Row.forbidPadding(message, clique.slab);
      const top = Row.max(message, Quad.pad(clique.slab));
      total += top;
      if (!(total > -Infinity)) return -Infinity;
      if (clique.parent >= 0) CliqueTables.send(cliques, clique, labels, tables, message, -top);
    }
    return total;
  }

  /** Writes the scores of the clique's node and of its edges to the separator, less the constant that it returns. */
  private fill(network: Network, cliques: Cliques, index: i32): f32 {
    const clique = cliques.at(index);
    const labels = network.labels;
    const row = this.row.copyOf(network.row(clique.node), network.stride);
    const top = Row.subtractMax(row, labels);
    const table = this.tables.at(clique.offset);
    this.isFilled[index] = 1;
    for (let label = 0; label < labels; label++) Row.set(table, label * clique.slab, Row.get(row, label));
    // Each slab grows by one axis at a time, the fastest first.
    for (let i = clique.width - 1, size = 1; i >= 0; i--, size *= labels) {
      const arc = cliques.arc(clique, i);
      const pair: usize = arc < 0 ? 0 : this.links.table(arc);
      for (let label = 0; label < labels; label++) {
        const slab = table + Row.bytes(label * clique.slab);
        for (let other = labels - 1; other >= 0; other--) {
          const score = arc < 0 ? <f32>0 : Row.get(pair, label * network.stride + other);
          Run.shift(slab + Row.bytes(other * size), slab, score, size);
        }
      }
    }
    return top;
  }

  /** Adds the marginals of the clique's edges, folding each slab by one axis at a time, the slowest first. */
  private spread(network: Network, cliques: Cliques, clique: Clique, edges: usize): void {
    const labels = network.labels;
    const pairSize = labels * network.stride;
    const folded = this.message.data;
    this.pairs.zeros(floatCount(<i64>clique.width * pairSize));
    for (let label = 0; label < labels; label++) {
      memory.copy(folded, this.tables.at(clique.offset + label * clique.slab), Row.bytes(clique.slab));
      for (let i = 0, size = clique.slab / labels; i < clique.width; i++, size /= labels) {
        for (let other = 0; other < labels; other++) {
          const block = folded + Row.bytes(other * size);
          this.pairs[i * pairSize + label * network.stride + other] = Run.sum(block, size);
          if (other > 0) Run.add(folded, block, 0, size);
        }
      }
    }
    for (let i = 0; i < clique.width; i++)
      if (cliques.arc(clique, i) >= 0)
        this.links.spread(cliques.arc(clique, i), this.pairs.at(i * pairSize), edges);
  }
}
