import { Records } from '../../numeric/records';
import { Row } from '../../numeric/simd';
import { Doubles } from '../../numeric/vector';
import { Cky } from './cky';

/** A step from one item. Its children are indices of items, or 0 where it has none. */
@unmanaged
@final
class Edge {
  item: i32;
  start: i32;
  width: i32;
  step: i32;
  left: i32;
  right: i32;
}

/** The steps that occur in some derivation of the root. Those of one item are together, after all that lead to it. */
export class Forest {
  readonly edges: Records<Edge> = new Records<Edge>();
  private readonly flows: Doubles = new Doubles();

  constructor(private readonly cky: Cky) {}

  /** The first edge after this one that belongs to another item. */
  endOfItem(first: i32): i32 {
    let end = first + 1;
    while (end < this.edges.length && this.edges[end].item == this.edges[first].item) end++;
    return end;
  }

  /** Lists the edges of the chart as it stands, unless there are more than `limit`. */
  build(limit: i32): bool {
    const cky = this.cky;
    const chart = cky.chart;
    this.edges.truncate();
    if (!isFinite(cky.run())) return true;
    this.startFlow();
    for (let width = chart.length; width > 0; width--) {
      for (let symbol = chart.rules.root; symbol >= 0; symbol--) {
        for (let start = 0; start + width <= chart.length; start++) {
          if (this.flows[chart.item(symbol, start, width)] > 0) this.addEdges(symbol, start, width);
          if (this.edges.length > limit) return false;
        }
      }
    }
    return true;
  }

  /** Makes `amounts`, an f32 for each edge, a flow of 1 from the root, keeping their proportions within each item. */
  normalise(amounts: usize): void {
    const flows = this.flows;
    this.startFlow();
    for (let first = 0, end = 0; first < this.edges.length; first = end) {
      end = this.endOfItem(first);
      let total: f64 = 0;
      for (let i = first; i < end; i++) total += Row.get(amounts, i);
      for (let i = first; i < end; i++) {
        const edge = this.edges[i];
        const flow = flows[edge.item] * (total > 0 ? Row.get(amounts, i) / total : f64(i == first));
        Row.set(amounts, i, <f32>flow);
        flows[edge.left] += flow;
        flows[edge.right] += flow;
      }
    }
  }

  private startFlow(): void {
    const chart = this.cky.chart;
    this.flows.zeros(chart.itemCount);
    this.flows[chart.item(chart.rules.root, 0, chart.length)] = 1;
  }

  private addEdges(symbol: i32, start: i32, width: i32): void {
    const cky = this.cky;
    const walk = cky.walk;
    cky.listSteps(symbol, start, width);
    for (let i = 0; i < cky.steps.length; i++) {
      const edge = this.edges.add();
      edge.item = cky.chart.item(symbol, start, width);
      edge.start = start;
      edge.width = width;
      edge.step = cky.steps[i];
      walk.begin(symbol, start, width);
      walk.next();
      walk.take(edge.step);
      edge.left = this.reachChild();
      edge.right = this.reachChild();
    }
  }

  private reachChild(): i32 {
    const walk = this.cky.walk;
    if (!walk.next()) return 0;
    const item = this.cky.chart.item(walk.symbol, walk.start, walk.width);
    this.flows[item] = 1;
    return item;
  }
}
