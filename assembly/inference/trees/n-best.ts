import { refuse } from '../../host';
import { Doubles, Ints } from '../../numeric/vector';
import { LawlerRanking } from '../shared/lawler';
import { Arcs, TreeSearch } from './arcs';
import { Eisner } from './eisner';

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

/** The n best trees. An output is a list of choices: the heads, and then any relations. */
export class TreeRanking extends LawlerRanking {
  private scores!: Arcs;
  private readonly limited: Arcs = new Arcs();
  private readonly best: Ints = new Ints();

  constructor(
    private readonly search: TreeSearch,
    private readonly relations: Relations,
  ) {
    super();
  }

  /** Lists up to `n` outputs, best first, and returns the best score. */
  run(scores: Arcs, n: i32, outputs: Ints, outputScores: Doubles): f64 {
    const length = <f64>scores.length;
    const slowdown = this.search instanceof Eisner ? 1 + length / CUBIC_FROM : 1;
    const most = 1 + floor(MAX_WORK / (length * length * length * slowdown));
    if (n > most) refuse(0, -1, most);
    this.scores = scores;
    this.best.resize(this.relations.count > 0 ? 2 * scores.length : scores.length);
    return this.list(this.best, this.best.length, n, outputs, outputScores);
  }

  protected solve(parent: i32, split: i32, excluded: Ints): f64 {
    const length = this.scores.length;
    const best = this.best;
    if (parent >= 0 && split >= length) return this.changeRelation(parent, split, excluded);
    const limited = this.limited;
    limited.copy(this.scores);
    for (let word = 1; word <= split; word++) {
      const kept = this.choiceOf(parent, word - 1);
      for (let head = 0; head <= length; head++) if (head != kept) limited.set(word, head, -Infinity);
    }
    for (let i = 0; i < excluded.length; i++) limited.set(split + 1, excluded[i], -Infinity);
    const score = this.search.run(limited);
    for (let word = 1; isFinite(score) && word <= length; word++) {
      best[word - 1] = this.search.heads[word - 1];
      if (this.relations.count > 0) best[length + word - 1] = this.relations.best(word, best[word - 1]);
    }
    return score;
  }

  /** Keeps the parent's tree, and gives one word its best relation that is not excluded. */
  private changeRelation(parent: i32, split: i32, excluded: Ints): f64 {
    const relations = this.relations;
    for (let i = 0; i < this.size; i++) this.best[i] = this.choiceOf(parent, i);
    const word = split - this.scores.length + 1;
    const head = this.best[word - 1];
    const old = relations.score(word, head, this.best[split]);
    let most: f64 = -Infinity;
    for (let relation = 0; relation < relations.count; relation++) {
      const score = relations.score(word, head, relation);
      if (!(score > most) || excluded.includes(relation)) continue;
      most = score;
      this.best[split] = relation;
    }
    return this.bestScores[this.sources[parent]] + (most - old);
  }
}
