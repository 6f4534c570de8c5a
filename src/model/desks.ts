// Where each batch of questions goes, and how large it is.
//
// Beside threads the caller is one of the workers: its model is loaded and warm, and its inputs need no copying. It
// begins alone, and calls in the others if enough work is left.

import { isRecord } from '../structures/values';
import type { Run } from './executor';
import { Helpers } from './helpers';

/** The caller's batches are short, to keep the others supplied. Theirs take far longer than the journey. */
const BATCH_MILLISECONDS = { own: 2, neighbour: 15, any: 100 };
const MAX_BATCH = 8192;
const BATCHES_PER_WORKER = 3;
/** The caller works so long before it trusts its pace, and wants help only with more than a thread needs to warm up. */
const [PROBE_MILLISECONDS, WORTH_HELP_MILLISECONDS] = [15, 200];
/** A source of unknown length is taken to hold so many times what it has given. */
const UNSEEN_PER_SEEN = 4;
/** An input with a longer list may take seconds, for which the caller could supply nobody. */
const LONGEST_OWN_LIST = 2000;

export class Desk {
  /** The count of calls in its next batch. */
  size = 1;
  /** The milliseconds that a call of the last batch took, and that all batches have but the first, which is cold. */
  pace = 0;
  milliseconds = 0;

  constructor(
    private readonly target: number,
    readonly lane?: number,
  ) {}

  note(count: number, milliseconds: number): void {
    if (this.pace > 0) this.milliseconds += milliseconds;
    this.pace = Math.max(milliseconds, 0.01) / count;
    this.size = Math.min(Math.ceil(this.target / this.pace), 8 * count, MAX_BATCH);
  }
}

/** Looks as deep as the data of a graph's matrix of nodes. */
function isBulky(input: unknown, depth = 2): boolean {
  if (Object(input).length > LONGEST_OWN_LIST) return true;
  if (depth === 0 || !isRecord(input) || ArrayBuffer.isView(input)) return false;
  return Object.values(input).some((member) => isBulky(member, depth - 1));
}

export class Desks {
  /** The caller's, if it takes part. */
  own: Desk | undefined;
  /** Otherwise, whichever worker is free. */
  readonly #any = new Desk(BATCH_MILLISECONDS.any);
  readonly #helpers: Helpers;
  /** By lane. */
  readonly #theirs: Desk[] = [];

  /** `total` is the count of calls, if it is known. */
  constructor(
    private readonly run: Run,
    private readonly total: number | undefined,
  ) {
    this.#helpers = new Helpers(run, BATCHES_PER_WORKER);
  }

  first(input: unknown): Desk {
    const { neighbours, workers } = this.run;
    if (neighbours && workers > 1 && !isBulky(input)) this.own = new Desk(BATCH_MILLISECONDS.own);
    return this.next();
  }

  next(): Desk {
    const lane = this.#helpers.free();
    if (lane === undefined) return this.own ?? this.#any;
    this.#theirs[lane] ??= new Desk(BATCH_MILLISECONDS.neighbour, lane);
    return this.#theirs[lane];
  }

  /** A batch is on its way to this desk. */
  track({ lane }: Desk, answers: Promise<unknown>): void {
    if (lane !== undefined) this.#helpers.track(lane, answers);
  }

  /** Whether the caller has to wait for the first of so many batches. */
  isFull(underway: number): boolean {
    return this.own === undefined && underway >= BATCHES_PER_WORKER * this.run.workers;
  }

  /** Calls in the other threads, once that pays. `prepare` has a lane's worker load the model. */
  async recruit(done: number, prepare: (lane: number) => Promise<unknown>): Promise<void> {
    const { own, total = (1 + UNSEEN_PER_SEEN) * done } = this;
    if (own === undefined || this.#helpers.areCalled || own.milliseconds < PROBE_MILLISECONDS) return;
    if (own.pace * (total - done) >= WORTH_HELP_MILLISECONDS) await this.#helpers.call(total - done, prepare);
  }
}
