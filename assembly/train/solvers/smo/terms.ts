import { Parts } from '../../../features/store/parts';
import { Store } from '../../../features/store/store';
import { Table } from '../../../features/weights/table';
import { Row } from '../../../numeric/simd';
import { Ints } from '../../../numeric/vector';
import { Preconditioner, RATE_BITS } from '../preconditioner';
import { Kept, KeptPieces } from './kept-pieces';
import { MovedLists } from './moved-lists';
import { SquareSum } from './square-sum';

/** Past so many words, an example's terms are listed again at each visit. */
const MOST_WORDS = 128 << 20;
/** Terms come to this many words for each attribute of the examples, and up to ten where most nodes are hard. */
const USUAL_WORDS = 3;

/** +1 on one weight and −1 on another of the same row, which is all that indicators need. */
@unmanaged
@final
class Pair {
  slot: i32;
  /** The row's rate, and in the lower half how far the second slot is from the first. */
  rest: i32;

  get second(): i32 {
    return this.slot + <i32>(<i16>this.rest);
  }

  get rate(): f32 {
    return reinterpret<f32>(this.rest & RATE_BITS);
  }

  @inline
  set(first: i32, second: i32, rateBits: i32): void {
    this.slot = first;
    this.rest = rateBits | ((second - first) & ~RATE_BITS);
  }
}

@unmanaged
@final
class Single {
  slot: i32;
  value: f32;
  rate: f32;
}

const PAIR_BYTES = offsetof<Pair>();
const SINGLE_BYTES = offsetof<Single>();

/**
 * F·parts of each kept piece, as a sparse vector over the slots: its pairs, and then its singles. A slot may be listed
 * twice. One example is open at a time. This is a cache, on which no result depends.
 */
export class Terms {
  private readonly blocks: Ints[] = [];
  private block: Ints = new Ints();
  private wordCount: i32 = 0;
  /** For each example, the weights' `moveCount` when its slots were last right. */
  private readonly moveCounts: Ints = new Ints();
  private readonly moved: MovedLists;
  private readonly listed: Ints = new Ints();
  private readonly singles: Ints = new Ints();
  private readonly squares: SquareSum = new SquareSum();

  constructor(
    private readonly store: Store,
    private readonly pieces: KeptPieces,
    private readonly preconditioner: Preconditioner,
  ) {
    this.moved = new MovedLists(store.weights);
    this.moveCounts.zeros(store.exampleCount);
    for (let example = 0; example < store.exampleCount; example++) this.blocks.push(new Ints());
  }

  /** Whether terms pay, and can be expected to fit. */
  static suit(store: Store): bool {
    // Without terms, each use of a wide row is a search, so there they pay even if they must be listed again.
    const room = store.tables[0].isNarrow ? MOST_WORDS / 2 : 2 * MOST_WORDS;
    return !store.source && Terms.expectedWords(store) <= room;
  }

  /** Infinite if a site has a dense vector, whose rows are quicker to sum whole. */
  private static expectedWords(store: Store): f64 {
    let attributes: f64 = 0;
    for (let index = 0; index < store.siteCount; index++) {
      const site = store.site(index);
      if (site.firstDense >= 0) return Infinity;
      attributes += site.firstValue < 0 ? site.rowCount : 3 * site.rowCount;
    }
    return USUAL_WORDS * attributes;
  }

  /** Makes the terms of the example's pieces ready, which must be open. */
  open(example: i32): void {
    if (this.wordCount > MOST_WORDS) this.forget(this.block);
    this.block = this.blocks[example];
    this.listNew();
    if (this.moveCounts[example] != this.store.weights.moveCount) this.followMoves();
    this.moveCounts[example] = this.store.weights.moveCount;
  }

  /** As `KeptPieces.prefetch`. */
  prefetch(examples: Ints, start: i32, end: i32): void {
    KeptPieces.prefetchBlocks(this.blocks, examples, start, end);
  }

  forgetAll(): void {
    for (let example = 0; example < this.blocks.length; example++) this.forget(this.blocks[example]);
  }

  private forget(block: Ints): void {
    this.wordCount -= block.length;
    block.free();
  }

  /** If some piece has no terms, lists them, and closes the holes that dropped pieces have left. */
  private listNew(): void {
    const pieces = this.pieces;
    const block = this.block;
    const listed = this.listed;
    let isComplete = block.length > 0;
    for (let kept = pieces.start; isComplete && pieces.holds(kept); kept = kept.next)
      isComplete = kept.termEnd != 0;
    if (isComplete) return;
    listed.length = 0;
    for (let kept = pieces.start; pieces.holds(kept); kept = kept.next) {
      const shift = Row.bytes(listed.length) - kept.termStart;
      if (block.length == 0 || kept.termEnd == 0) this.list(kept);
      else {
        listed.appendShort(block.data + kept.termStart, kept.termWords);
        kept.termStart += shift;
        kept.pairEnd += shift;
        kept.termEnd += shift;
      }
    }
    this.wordCount += listed.length - block.length;
    if (listed.length > block.capacity) block.free();
    block.copy(listed);
  }

  private list(kept: Kept): void {
    const listed = this.listed;
    kept.termStart = Row.bytes(listed.length);
    kept.curvature = -1;
    this.singles.length = 0;
    for (let p = 0; p < kept.count; p++) {
      const a = Parts.at(kept.parts, p);
      const b = Parts.at(kept.parts, min(p + 1, kept.count - 1));
      const table = this.store.open(a.site);
      const rates = this.preconditioner.ratesOf(this.store.site(a.site).table);
      // A difference lists a site's true and wrong state together.
      const isPair = b.site == a.site && a.amount == 1 && b.amount == -1 && table.width <= <i32>i16.MAX_VALUE;
      if (isPair) this.listPairs(table, rates, a.state, b.state);
      else for (let i = 0; i < this.store.count; i++) this.listSingle(table, rates, i, a.state, a.amount);
      p += i32(isPair);
    }
    kept.pairEnd = Row.bytes(listed.length);
    listed.appendShort(this.singles.data, this.singles.length);
    kept.termEnd = Row.bytes(listed.length);
  }

  /** For the open site. */
  private listPairs(table: Table, rates: usize, plus: i32, minus: i32): void {
    const store = this.store;
    const handles = table.handles.data;
    const hasOnlyOnes = store.hasOnlyOnes;
    let at = this.listed.extend(2 * store.count);
    for (let i = 0, count = store.count; i < count; i++) {
      const row = store.row(i);
      const handle = load<i32>(handles + Row.bytes(row));
      let first = handle + plus;
      let second = handle + minus;
      if (handle <= 0) {
        first = this.slotOf(table, row, plus);
        second = this.slotOf(table, row, minus);
        if (first > 0) first = this.moved.follow(first);
      }
      if ((first | second) >= 0 && (hasOnlyOnes || store.value(i) == 1)) {
        changetype<Pair>(at).set(first, second, load<i32>(rates + Row.bytes(row)));
        at += PAIR_BYTES;
      } else {
        this.listSingle(table, rates, i, plus, 1);
        this.listSingle(table, rates, i, minus, -1);
      }
    }
    this.listed.length = <i32>((at - this.listed.data) >> 2);
  }

  private listSingle(table: Table, rates: usize, attribute: i32, state: i32, amount: f32): void {
    const row = this.store.row(attribute);
    const slot = this.slotOf(table, row, state);
    if (slot < 0) return;
    const single = changetype<Single>(this.singles.extend(<i32>SINGLE_BYTES >> 2));
    single.slot = slot;
    single.value = amount * this.store.value(attribute);
    single.rate = Row.get(rates, row);
  }

  @inline
  private slotOf(table: Table, row: i32, state: i32): i32 {
    const slot = table.find(row, state);
    return slot >= 0 || table.isFixed ? slot : this.moved.reserve(table, row, state);
  }

  private followMoves(): void {
    const pieces = this.pieces;
    const moved = this.moved;
    const words = this.block.data;
    for (let kept = pieces.start; pieces.holds(kept); kept = kept.next) {
      let at = words + kept.termStart;
      for (const end = words + kept.pairEnd; at < end; at += PAIR_BYTES) {
        const pair = changetype<Pair>(at);
        if (moved.hasMoved(pair.slot))
          pair.set(moved.follow(pair.slot), moved.follow(pair.second), pair.rest & RATE_BITS);
      }
      for (; at < words + kept.termEnd; at += SINGLE_BYTES)
        changetype<Single>(at).slot = moved.follow(changetype<Single>(at).slot);
    }
  }

  score(kept: Kept): f32 {
    const weights = this.store.weights.values.data;
    const pairEnd = this.block.data + kept.pairEnd;
    const end = this.block.data + kept.termEnd;
    let at = this.block.data + kept.termStart;
    let even: f32 = 0;
    let odd: f32 = 0;
    for (; at + PAIR_BYTES < pairEnd; at += 2 * PAIR_BYTES) {
      even += Terms.difference(weights, changetype<Pair>(at));
      odd += Terms.difference(weights, changetype<Pair>(at + PAIR_BYTES));
    }
    if (at < pairEnd) even += Terms.difference(weights, changetype<Pair>(at));
    for (at = pairEnd; at < end; at += SINGLE_BYTES)
      odd += changetype<Single>(at).value * Row.get(weights, changetype<Single>(at).slot);
    return even + odd;
  }

  private static difference(weights: usize, pair: Pair): f32 {
    return Row.get(weights, pair.slot) - Row.get(weights, pair.second);
  }

  /** η += mass·F·parts */
  step(kept: Kept, mass: f32): void {
    const weights = this.store.weights.values.data;
    const pairEnd = this.block.data + kept.pairEnd;
    const end = this.block.data + kept.termEnd;
    let at = this.block.data + kept.termStart;
    for (; at < pairEnd; at += PAIR_BYTES) {
      const pair = changetype<Pair>(at);
      const first = pair.slot;
      const second = pair.second;
      const change = mass * pair.rate;
      Row.bump(weights, first, change);
      Row.bump(weights, second, -change);
    }
    for (; at < end; at += SINGLE_BYTES) {
      const single = changetype<Single>(at);
      Row.bump(weights, single.slot, mass * single.rate * single.value);
    }
  }

  /** How fast the piece's score rises with its mass. */
  @inline
  curvature(kept: Kept): f32 {
    if (kept.curvature < 0) {
      this.squares.begin(kept.termWords);
      this.addSquares(kept, 1);
      kept.curvature = <f32>max(0, this.squares.total);
    }
    return kept.curvature;
  }

  /** The same for a sum of pieces with signs. */
  curvatureOfSum(pieces: usize, signs: usize, count: i32): f64 {
    let words = 0;
    for (let i = 0; i < count; i++) words += Kept.at(pieces, i).termWords;
    this.squares.begin(words);
    for (let i = 0; i < count; i++) this.addSquares(Kept.at(pieces, i), Row.get(signs, i));
    return max(0, this.squares.total);
  }

  private addSquares(kept: Kept, sign: f32): void {
    const squares = this.squares;
    let at = this.block.data + kept.termStart;
    for (const end = this.block.data + kept.pairEnd; at < end; at += PAIR_BYTES) {
      const pair = changetype<Pair>(at);
      squares.add(pair.slot, sign, pair.rate);
      squares.add(pair.second, -sign, pair.rate);
    }
    for (; at < this.block.data + kept.termEnd; at += SINGLE_BYTES) {
      const single = changetype<Single>(at);
      squares.add(single.slot, sign * single.value, single.rate);
    }
  }
}
