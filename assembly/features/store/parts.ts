import { Archive } from '../../numeric/archive';
import { Records } from '../../numeric/records';
import { Row } from '../../numeric/simd';
import { Ints } from '../../numeric/vector';
import { Store } from './store';

/** An amount of one state of one site. */
@unmanaged
@final
export class Part {
  site: i32;
  state: i32;
  amount: f32;
}

export const PART_BYTES: usize = 12;

/**
 * Parts `start` to `start + count` of a difference z* − z, which are by themselves the difference of an output.
 * It spans the places `first` to `last`, numbered from 0. Any pieces of one example that share
 * no place must add up to such a difference too. A structure that cannot split gives one piece, at place 0.
 */
@unmanaged
@final
export class Piece {
  loss: f64;
  start: i32;
  count: i32;
  first: i32;
  last: i32;
}

/** An output, or a difference of outputs, as a sparse list with its loss. A part may be listed twice. */
export class Parts {
  loss: f64 = 0;
  count: i32 = 0;
  private readonly words: Ints = new Ints();
  readonly pieces: Records<Piece> = new Records<Piece>();
  private piecedCount: i32 = 0;

  get data(): usize {
    return this.words.data;
  }

  static at(list: usize, index: i32): Part {
    return changetype<Part>(list + PART_BYTES * <usize>index);
  }

  clear(): void {
    this.loss = 0;
    this.count = this.piecedCount = this.words.length = 0;
    this.pieces.truncate();
  }

  transfer(archive: Archive): void {
    archive.vector<i32>(this.words);
    archive.vector<i32>(this.pieces.words);
    this.count = this.piecedCount = this.words.length / 3;
    this.loss = archive.double(this.loss);
  }

  /** Makes a piece of the parts added since the last one. `merge` leaves pieces without meaning. */
  endPiece(first: i32, last: i32, loss: f64): void {
    const piece = this.pieces.add();
    piece.loss = loss;
    piece.start = this.piecedCount;
    piece.count = this.count - this.piecedCount;
    piece.first = first;
    piece.last = last;
    this.piecedCount = this.count;
    this.loss += loss;
  }

  /** Gives each piece of a difference, and the whole, its loss under `losses`, a dense vector that is 0 on z*. */
  recost(store: Store, losses: usize): void {
    this.loss = 0;
    for (let i = 0; i < this.pieces.length; i++) {
      const piece = this.pieces[i];
      piece.loss = -Parts.dotOf(this.data + PART_BYTES * <usize>piece.start, piece.count, store, losses);
      this.loss += piece.loss;
    }
  }

  @inline
  add(site: i32, state: i32, amount: f32): void {
    const part = changetype<Part>(this.words.extend(3));
    part.site = site;
    part.state = state;
    part.amount = amount;
    this.count++;
  }

  /** Adds a site's true state and takes away a wrong one. */
  addChange(site: i32, right: i32, wrong: i32): void {
    this.add(site, right, 1);
    this.add(site, wrong, -1);
  }

  addAll(list: usize, count: i32, scale: f32): void {
    const copy = this.words.extend(3 * count);
    for (let i = 0; i < count; i++) {
      store<u64>(changetype<usize>(Parts.at(copy, i)), load<u64>(changetype<usize>(Parts.at(list, i))));
      Parts.at(copy, i).amount = scale * Parts.at(list, i).amount;
    }
    this.count += count;
  }

  /** Lists each part once and drops those that cancel. `zeros` is a vector over the parts, and stays zero. */
  merge(examples: Store, zeros: usize): void {
    this.addTo(examples, zeros, 1);
    let kept = 0;
    for (let i = 0, list = this.data; i < this.count; i++) {
      const site = Parts.at(list, i).site;
      const state = Parts.at(list, i).state;
      const total = zeros + Row.bytes(examples.site(site).offset + state);
      const part = Parts.at(list, kept);
      part.site = site;
      part.state = state;
      part.amount = load<f32>(total);
      kept += i32(part.amount != 0);
      store<f32>(total, 0);
    }
    this.count = kept;
    this.words.length = 3 * kept;
  }

  /** The product with a dense vector over the example's parts. */
  dot(store: Store, vector: usize): f64 {
    return Parts.dotOf(this.data, this.count, store, vector);
  }

  static dotOf(list: usize, count: i32, store: Store, vector: usize): f64 {
    let sum: f64 = 0;
    for (let i = 0; i < count; i++) {
      const part = Parts.at(list, i);
      sum += <f64>part.amount * Row.get(vector, store.site(part.site).offset + part.state);
    }
    return sum;
  }

  /** vector += scale · this */
  addTo(store: Store, vector: usize, scale: f32): void {
    for (let i = 0; i < this.count; i++) {
      const part = Parts.at(this.data, i);
      Row.bump(vector, store.site(part.site).offset + part.state, scale * part.amount);
    }
  }
}
