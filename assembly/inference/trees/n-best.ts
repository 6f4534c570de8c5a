// The n best trees by Lawler's method. An output is a list of choices: the heads, and then any relations. Once one is
// listed, the rest of its share of the outputs splits by the first choice in which they differ from it.

import { refuse } from '../../host';
import { Heap } from '../../numeric/heap';
import { Doubles, Ints } from '../../numeric/vector';
import { Arcs, TreeSearch } from './arcs';

/** Each output takes a search for each word. This bounds (outputs − 1) · words³, to about ten seconds. */
const MAX_WORK: f64 = 1e9;
/** Eisner's search is cubic: at this many words it takes twice as long as a quadratic one. */
const CUBIC_FROM: f64 = 32;

/** The relations that an arc may have. The arc's score includes that of its best. */
export class Relations {
  count: i32 = 0;

  score(_word: i32, _head: i32, _relation: i32): f64 {
    return 0;
  }

  best(_word: i32, _head: i32): i32 {
    return 0;
  }
}

export class TreeRanking {
  private readonly heap: Heap = new Heap();
  /** For each share: the rank of the output that it split from, the choice at which it did, and its best score. */
  private readonly parents: Ints = new Ints();
  private readonly choices: Ints = new Ints();
  private readonly bestScores: Doubles = new Doubles();
  /** The share that each listed output was the best of. */
  private readonly shares: Ints = new Ints();
  private readonly limited: Arcs = new Arcs();
  private readonly excluded: Ints = new Ints();
  /** The best output of the share last solved. */
  private readonly best: Ints = new Ints();
  private outputs: Ints = new Ints();

  constructor(
    private readonly search: TreeSearch,
    private readonly isCubic: bool,
    private readonly relations: Relations,
  ) {}

  /** Lists up to `n` outputs, best first, and returns the best score. */
  run(scores: Arcs, n: i32, outputs: Ints, outputScores: Doubles): f64 {
    const length = <f64>scores.length;
    const most =
      1 + floor(MAX_WORK / (length * length * length * (this.isCubic ? 1 + length / CUBIC_FROM : 1)));
    if (n > most) refuse(0, -1, most);
    const size = this.relations.count > 0 ? 2 * scores.length : scores.length;
    this.outputs = outputs;
    this.best.resize(size);
    this.heap.clear();
    this.parents.length = this.choices.length = this.bestScores.length = this.shares.length = 0;
    outputs.length = outputScores.length = 0;
    const top = this.offer(scores, -1, 0);
    for (let rank = 0; rank < n && !this.heap.isEmpty; rank++) {
      const share = this.heap.pop();
      this.solve(scores, this.parents[share], this.choices[share]);
      this.shares.push(share);
      outputs.append(this.best.data, size);
      outputScores.push(rank == 0 ? top : min(this.bestScores[share], outputScores[rank - 1]));
      for (let choice = this.choices[share]; rank < n - 1 && choice < size; choice++)
        this.offer(scores, rank, choice);
    }
    return top;
  }

  private offer(scores: Arcs, parent: i32, choice: i32): f64 {
    const score = this.solve(scores, parent, choice);
    if (!isFinite(score)) return score;
    this.heap.push(-score, this.parents.length);
    this.parents.push(parent);
    this.choices.push(choice);
    this.bestScores.push(score);
    return score;
  }

  /** Finds the best output that agrees with a listed one up to `choice`, and there differs from all listed so far. */
  private solve(scores: Arcs, parent: i32, choice: i32): f64 {
    const length = scores.length;
    const best = this.best;
    const excluded = this.excluded;
    if (parent >= 0) best.copyOf(this.outputs.at(parent * best.length), best.length);
    excluded.zeros(max(length + 1, this.relations.count));
    for (let rank = parent; rank >= 0; ) {
      const share = this.shares[rank];
      excluded[this.outputs[rank * best.length + choice]] = 1;
      rank = this.choices[share] == choice ? this.parents[share] : -1;
    }
    if (parent >= 0 && choice >= length)
      return this.bestScores[this.shares[parent]] + this.changeRelation(choice - length + 1, choice);
    const limited = this.limited;
    limited.copy(scores);
    for (let word = 1; word <= min(length, choice + 1); word++) {
      for (let head = 0; head <= length; head++) {
        if (word <= choice ? head != best[word - 1] : excluded[head] != 0) limited.set(word, head, -Infinity);
      }
    }
    const score = this.search.run(limited);
    for (let word = 1; isFinite(score) && word <= length; word++) {
      best[word - 1] = this.search.heads[word - 1];
      if (this.relations.count > 0) best[length + word - 1] = this.relations.best(word, best[word - 1]);
    }
    return score;
  }

  /** Gives a word its best relation that is not excluded, and returns the change of score. */
  private changeRelation(word: i32, choice: i32): f64 {
    const relations = this.relations;
    const head = this.best[word - 1];
    const old = relations.score(word, head, this.best[choice]);
    let most: f64 = -Infinity;
    for (let relation = 0; relation < relations.count; relation++) {
      const score = relations.score(word, head, relation);
      if (this.excluded[relation] != 0 || !(score > most)) continue;
      most = score;
      this.best[choice] = relation;
    }
    return most - old;
  }
}
