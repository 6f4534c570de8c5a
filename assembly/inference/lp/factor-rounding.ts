import { Doubles, Ints } from '../../numeric/vector';
import { Decisions } from './factor';

/** Variables are labelled in rounds: those with a marginal above the first of these, the second, and the rest. */
const SURE: f64 = 0.99;
const FAIRLY_SURE: f64 = 0.7;
const MAX_SWEEPS = 10;

/** Turns marginals into a labelling: a variable at a time with propagation, and then iterated conditional modes. */
export class FactorRounding {
  private graph: Decisions = new Decisions();
  /** By indicator. */
  private marginals: Doubles = new Doubles();
  private scores: Doubles = new Doubles();
  private readonly votes: Doubles = new Doubles();
  private readonly queue: Ints = new Ints();
  private readonly isFactorSeen: Ints = new Ints();

  /** Returns the score, or −∞ at a dead end. The labelling is left in `graph.states`, and the decisions as they were. */
  run(graph: Decisions, marginals: Doubles, scores: Doubles): f64 {
    this.graph = graph;
    this.marginals = marginals;
    this.scores = scores;
    const mark = graph.trail.length;
    const score = this.labelAll() ? this.improve(mark) : -Infinity;
    graph.undo(mark);
    return score;
  }

  private labelAll(): bool {
    const graph = this.graph;
    const count = graph.stateCounts.length;
    graph.states.minusOnes(count);
    for (let round = 0; round < 2; round++) {
      for (let variable = 0; variable < count; variable++) {
        const top = graph.marginal(this.marginals, variable, graph.likeliest(this.marginals, variable));
        if (top > (round == 0 ? SURE : FAIRLY_SURE) && !this.label(variable, round > 0)) return false;
      }
    }
    // Breadth first, so that ties on a tree are broken consistently.
    const queue = this.queue;
    const links = graph.links;
    this.isFactorSeen.zeros(graph.factors.length);
    queue.length = 0;
    for (let root = 0, next = 0; root < count; root++) {
      for (queue.push(root); next < queue.length; next++) {
        if (graph.states[queue[next]] >= 0) continue;
        if (!this.label(queue[next], true)) return false;
        const first = graph.firstIndicators[queue[next]];
        for (let i = links.starts[first]; i < links.starts[first + 1]; i++) {
          const owner = graph.owners[links.places[i]];
          if (this.isFactorSeen[owner]) continue;
          this.isFactorSeen[owner] = 1;
          const factor = graph.factors[owner];
          for (let link = 0; link < factor.size; link++)
            queue.push(graph.variables[graph.indicators[factor.start + link]]);
        }
      }
    }
    return true;
  }

  /** Gives a variable the best state that propagation does not refute. */
  private label(variable: i32, asksFactors: bool): bool {
    const graph = this.graph;
    if (graph.states[variable] >= 0) return true;
    const states = graph.stateCounts[variable];
    const votes = this.votes;
    votes.resize(states);
    for (let state = 0; state < states; state++)
      votes[state] = graph.marginal(this.marginals, variable, state);
    const first = graph.firstIndicators[variable];
    for (let i = graph.links.starts[first]; asksFactors && i < graph.links.starts[first + 1]; i++) {
      const factor = graph.factors[graph.owners[graph.links.places[i]]];
      factor.vote(graph, graph.links.places[i] - factor.start, votes.data);
    }
    do {
      let best = -1;
      for (let state = 0; state < states; state++)
        if (graph.allows(variable, state) && (best < 0 || votes[state] > votes[best])) best = state;
      const mark = graph.trail.length;
      graph.states[variable] = best;
      graph.decideState(variable, best, true);
      if (graph.propagate()) return true;
      graph.undo(mark);
      graph.decideState(variable, best, false);
    } while (graph.propagate());
    return false;
  }

  /** Changes one variable at a time, within what was open when the trail had the length `mark`. Returns the score. */
  private improve(mark: i32): f64 {
    const graph = this.graph;
    const wasOpen = this.queue;
    wasOpen.zeros(graph.values.length);
    for (let i = mark; i < graph.trail.length; i++) wasOpen[graph.trail[i]] = 1;
    for (let sweep = 0, hasMoved = true; hasMoved && sweep < MAX_SWEEPS; sweep++) {
      hasMoved = false;
      for (let variable = 0; variable < graph.states.length; variable++) {
        const states = graph.stateCounts[variable];
        for (let state = 0; state < states; state++) {
          const indicator = graph.firstIndicators[variable] + (states == 2 ? 0 : state);
          if (state != graph.states[variable] && wasOpen[indicator] && this.tryState(variable, state))
            hasMoved = true;
        }
      }
    }
    let sum: f64 = 0;
    for (let indicator = 0; indicator < graph.values.length; indicator++)
      if (graph.values[indicator] == 1) sum += this.scores[indicator];
    for (let factor = 0; factor < graph.factors.length; factor++) sum += graph.factors[factor].score(graph);
    return sum;
  }

  /** Moves the variable to the state if that scores more. */
  private tryState(variable: i32, state: i32): bool {
    const graph = this.graph;
    const old = graph.states[variable];
    const isBinary = graph.stateCounts[variable] == 2;
    const entered = graph.firstIndicators[variable] + (isBinary ? 0 : state);
    const left = graph.firstIndicators[variable] + (isBinary ? 0 : old);
    const gain = isBinary
      ? <f64>(state - old) * this.scores[entered]
      : this.scores[entered] - this.scores[left];
    // A factor that has no link to the new state is a logic factor, which scores 0 or −∞.
    const before = this.scoreAround(entered);
    this.move(variable, left, entered, state);
    if (gain + this.scoreAround(entered) > before && this.scoreAround(left) > -Infinity) return true;
    this.move(variable, entered, left, old);
    return false;
  }

  private move(variable: i32, left: i32, entered: i32, state: i32): void {
    const graph = this.graph;
    graph.states[variable] = state;
    if (left != entered) graph.overwrite(left, 0);
    graph.overwrite(entered, left == entered ? state : 1);
  }

  private scoreAround(indicator: i32): f64 {
    const graph = this.graph;
    let sum: f64 = 0;
    for (let i = graph.links.starts[indicator]; i < graph.links.starts[indicator + 1]; i++)
      sum += graph.factors[graph.owners[graph.links.places[i]]].score(graph);
    return sum;
  }
}
