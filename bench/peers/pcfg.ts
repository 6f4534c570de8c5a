// A plain treebank PCFG over gold tags: each rule as the trees have it, with its relative frequency, and no smoothing.
// It shares no code with the package. Long rules are matched through a trie of their children, which is exact.
import type { Tree } from 'maxmargin';

const ROOT = ' root';

/** A node of the trie: the first children of some rules. */
interface Prefix {
  readonly earlier: number;
  readonly last: number;
  readonly next: Map<number, number>;
  /** The labels that have exactly these children, with the rule's log probability. */
  readonly parents: Map<number, number>;
}

/** What covers one span. */
interface Cell {
  /** By label: its best score, and the prefix of its children, which is 0 for a tag. */
  readonly scores: Float64Array;
  readonly children: Int32Array;
  /** By prefix: where its last child starts. */
  readonly splits: Uint8Array;
  /** The ways on: a label that may follow, the prefix that it makes, and the score so far. */
  readonly ways: { labels: number[]; prefixes: number[]; scores: number[] };
}

export class Pcfg {
  readonly #labels: string[] = [ROOT];
  readonly #trie: Prefix[] = [{ earlier: 0, last: 0, next: new Map(), parents: new Map() }];
  /** For each label, the labels and tags that it may begin with. */
  readonly #firsts: Set<number>[];

  constructor(trees: readonly Tree[]) {
    const [labels, trie] = [this.#labels, this.#trie];
    const idOf = (label: string): number =>
      labels.includes(label) ? labels.indexOf(label) : labels.push(label) - 1;
    const totals: number[] = [];
    const corners = new Map<number, Set<number>>();
    const count = ({ label, children }: Tree): void => {
      if (typeof children[0] === 'string') return;
      const parent = idOf(label);
      let at = 0;
      for (const child of children as Tree[]) {
        const last = idOf(child.label);
        if (at === 0) corners.set(parent, (corners.get(parent) ?? new Set<number>()).add(last));
        if (!trie[at].next.has(last))
          trie[at].next.set(last, trie.push({ earlier: at, last, next: new Map(), parents: new Map() }) - 1);
        at = trie[at].next.get(last) as number;
        count(child);
      }
      trie[at].parents.set(parent, (trie[at].parents.get(parent) ?? 0) + 1);
      totals[parent] = (totals[parent] ?? 0) + 1;
    };
    for (const tree of trees) count({ label: ROOT, children: [tree] });
    for (const { parents } of trie)
      for (const [label, uses] of parents) parents.set(label, Math.log(uses / totals[label]));
    this.#firsts = labels.map((_, label) => {
      const firsts = new Set([label]);
      for (const first of firsts) for (const corner of corners.get(first) ?? []) firsts.add(corner);
      return firsts;
    });
  }

  /** The most probable tree over at most 255 words, or `undefined` if there is none. */
  parse(tokens: readonly (readonly string[])[]): Tree | undefined {
    const tags = tokens.map(([, tag]) => this.#labels.indexOf(tag));
    if (tags.includes(-1)) return undefined;
    const cells = tokens.map((): Cell[] => []);
    const best = new Float64Array(this.#trie.length).fill(-Infinity);
    for (let end = 1; end <= tokens.length; end++) {
      const mayFollow = this.#firsts.map((firsts) => firsts.has(tags[end]));
      for (let start = end - 1; start >= 0; start--)
        cells[start][end] = this.#fill(cells, start, end, tags[start], mayFollow, best);
    }
    const treeOf = (label: number, start: number, end: number): Tree => {
      const children: Tree['children'] = [];
      for (let [at, to] = [cells[start][end].children[label], end]; at > 0; at = this.#trie[at].earlier) {
        const split = cells[start][to].splits[at];
        children.unshift(treeOf(this.#trie[at].last, split, to));
        to = split;
      }
      return { label: this.#labels[label], children: children.length > 0 ? children : [tokens[start][0]] };
    };
    if (cells[0][tokens.length].scores[0] === -Infinity) return undefined;
    return treeOf(0, 0, tokens.length).children[0] as Tree;
  }

  /** `best` is scratch, with −∞ for each prefix before and after. */
  #fill(
    cells: Cell[][],
    start: number,
    end: number,
    tag: number,
    mayFollow: boolean[],
    best: Float64Array,
  ): Cell {
    const trie = this.#trie;
    const scores = new Float64Array(this.#labels.length).fill(-Infinity);
    const children = new Int32Array(scores.length);
    const splits = new Uint8Array(trie.length);
    const found: number[] = [];
    const reach = (prefix: number, score: number, split: number): void => {
      if (best[prefix] === -Infinity) found.push(prefix);
      best[prefix] = score;
      splits[prefix] = split;
    };
    for (let split = start + 1; split < end; split++) {
      const { labels, prefixes, scores: soFar } = cells[start][split].ways;
      const right = cells[split][end].scores;
      for (let i = 0; i < labels.length; i++) {
        const score = soFar[i] + right[labels[i]];
        if (score > best[prefixes[i]]) reach(prefixes[i], score, split);
      }
    }
    // Unary rules apply until nothing improves.
    const offer = (label: number, score: number, content: number): void => {
      if (score <= scores[label]) return;
      scores[label] = score;
      children[label] = content;
      const prefix = trie[0].next.get(label);
      if (prefix === undefined) return;
      reach(prefix, score, start);
      complete(prefix);
    };
    const complete = (prefix: number): void =>
      trie[prefix].parents.forEach((score, label) => {
        offer(label, best[prefix] + score, prefix);
      });
    if (end === start + 1) offer(tag, 0, 0);
    for (const prefix of [...found]) complete(prefix);
    const ways: Cell['ways'] = { labels: [], prefixes: [], scores: [] };
    for (const prefix of found) {
      trie[prefix].next.forEach((next, label) => {
        if (!mayFollow[label]) return;
        ways.labels.push(label);
        ways.prefixes.push(next);
        ways.scores.push(best[prefix]);
      });
      best[prefix] = -Infinity;
    }
    return { scores, children, splits, ways };
  }
}
