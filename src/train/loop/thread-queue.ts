// Inference on threads beside the caller's, through shared memory. The caller answers queries too whenever it would have
// to wait, so it loses nothing while a thread starts, or if one is lost.

import type { Core } from '../../../bindings/core';
import type { Run, Task } from '../../base/executor';
import { Ring } from '../../base/ring';
import { type Answering, InferenceQueue, resultOf } from './inference-queue';

/** Threads take longer than this to join in, so a run with less inference has none. */
const SOLO_MILLISECONDS = 10;
/** The caller's event loop gets a turn after a wait this long. */
const WAIT_MILLISECONDS = 20;
/** A thread is taken for lost after this time, plus so many times the caller's slowest answer. */
const [LOST_MILLISECONDS, LOST_FACTOR] = [2000, 20];
const [LEAST_SLOTS, SLOTS_PER_THREAD] = [32, 4];
/** A part's score, its share of the warm start and of the answer, with much to spare: untouched memory costs nothing. */
const [BYTES_PER_PART, SPARE_BYTES] = [32, 1 << 16];
const MOST_RING_BYTES = 1 << 29;

/** Answers the queries in a ring, until there has been none for a while. */
export const SERVE: Task<Answering & { readonly memory: SharedArrayBuffer }, void> = 'serve';

export class ThreadQueue extends InferenceQueue {
  /** For each query under way, its ticket or its answer. */
  #entries: (number | Uint8Array)[] = [];
  #ring: Ring | undefined;
  #serving = 0;
  #failure: { reason: unknown } | undefined;
  #soloMilliseconds = 0;
  #slowest = 0;
  #waited = 0;

  constructor(
    core: Core,
    private readonly run: Run,
    private readonly answering: Answering,
  ) {
    super(core);
  }

  override depthFor(): number {
    return this.#ring?.slots ?? 1;
  }

  override push(depth: number): void {
    const { core } = this;
    if (this.#soloMilliseconds > SOLO_MILLISECONDS) this.#serve(depth);
    const ring = this.#ring;
    if (ring && this.#entries.filter((entry) => typeof entry === 'number').length < ring.slots) {
      core.call.makeQuery(false);
      this.#entries.push(ring.post(resultOf(core)) ?? this.#answerHere(core.bytes()).slice());
      return;
    }
    this.#soloMilliseconds += this.#timed(() => core.call.makeQuery(true));
    this.#entries.push(core.bytes());
  }

  override shift(): Uint8Array | undefined {
    if (this.#failure) throw this.#failure.reason;
    const [oldest] = this.#entries;
    const answer = typeof oldest === 'number' ? this.#answerTo(oldest, this.#ring as Ring) : oldest;
    if (answer === undefined) return undefined;
    this.#entries.shift();
    this.#waited = 0;
    return answer;
  }

  #answerTo(ticket: number, ring: Ring): Uint8Array | undefined {
    const answer = ring.answer(ticket, 0);
    if (answer === null) return this.#answerHere(ring.query(ticket)).slice();
    if (answer) return answer;
    const taken = ring.take(0);
    if (taken !== undefined) ring.reply(taken, this.#answerHere(ring.query(taken)));
    else if (ring.answer(ticket, WAIT_MILLISECONDS) === undefined) this.#waited += WAIT_MILLISECONDS;
    if (this.#waited > LOST_MILLISECONDS + LOST_FACTOR * this.#slowest) this.#abandon(ring);
    return undefined;
  }

  /** A thread that was only slow may still write to the ring, so later queries get another. */
  #abandon(ring: Ring): void {
    this.#entries = this.#entries.map((entry) =>
      typeof entry === 'number' ? this.#answerHere(ring.query(entry)).slice() : entry,
    );
    this.#ring = undefined;
  }

  #answerHere(query: Uint8Array): Uint8Array {
    this.#timed(() => this.core.sendBytes(query).answerQuery(this.answering.isLog));
    return resultOf(this.core);
  }

  #timed(infer: () => void): number {
    const start = performance.now();
    infer();
    const milliseconds = performance.now() - start;
    this.#slowest = Math.max(this.#slowest, milliseconds);
    return milliseconds;
  }

  /** Keeps all threads but one at the ring, for the caller takes the place of that. */
  #serve(depth: number): void {
    const { run, core, answering } = this;
    if (!this.#ring) {
      const slotBytes = Math.min(MOST_RING_BYTES / 4, BYTES_PER_PART * core.call.mostParts() + SPARE_BYTES);
      const slots = Math.max(depth, LEAST_SLOTS, SLOTS_PER_THREAD * run.workers);
      this.#ring = Ring.create(Math.min(slots, Math.floor(MOST_RING_BYTES / (2 * slotBytes))), slotBytes);
    }
    const { isLog, recording } = answering;
    for (; this.#serving < run.workers - 1; this.#serving++) {
      run.perform(SERVE, { isLog }, { shared: { recording }, memory: this.#ring.memory }).then(
        () => this.#serving--,
        (reason) => {
          this.#failure = { reason };
        },
      );
    }
  }
}
