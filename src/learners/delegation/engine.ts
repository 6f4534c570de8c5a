// Training in which workers share the inference of each certificate. All of that is at one set of weights, so the model
// is the same whoever does what, and the work may be divided by the clock. The caller goes through the examples from
// the front, and hands out batches from the back until the two meet.

import type { Core } from '../../../bindings/core';
import type { Run } from '../../model/executor';
import { Helpers } from '../../model/helpers';
import type { Pacer } from '../../model/pacer';
import { LocalEngine, type Stage } from '../engine';
import type { Problem, Question } from '../problem';

/** The caller looks after its helpers this often. */
const SLICE_MILLISECONDS = 2;
/** One to work on, and one to go on with. */
const BATCHES_PER_HELPER = 2;
const MOST_BATCH_BYTES = 1 << 22;
/**
 * For threads and for other machines: a certificate must take so long to be shared, and a megabyte of questions
 * costs about so much to send, to answer and to collect as garbage.
 */
const MILLISECONDS = { near: { least: 10, megabyte: 8 }, far: { least: 300, megabyte: 40 } };
/** Inference must take so many times as long as handing it over. */
const LEAST_GAIN = 2;

interface Batch {
  readonly end: number;
  readonly answers: Promise<Uint8Array>;
}

export class DelegatingEngine extends LocalEngine {
  readonly #core: Core;
  readonly #pacer: Pacer;
  readonly #helpers: Helpers;
  /** Set once there are helpers. */
  #ask: ((questions: Uint8Array, lane: number) => Promise<Uint8Array>) | undefined;
  #largestBatch = 1;

  /** `question` is plain data, from which a worker can pose the same problem. */
  constructor(
    { core, codec }: Problem,
    pacer: Pacer,
    private readonly run: Run,
    private readonly question: Question,
  ) {
    super(core, codec, pacer);
    this.#core = core;
    this.#pacer = pacer;
    this.#helpers = new Helpers(run, BATCHES_PER_HELPER);
  }

  override async stage(stage: Stage): Promise<void> {
    if (stage !== 'certify') return super.stage(stage);
    const core = this.#core;
    const start = performance.now();
    const count = core.call.beginAssessing();
    const batches: Batch[] = [];
    let done = 0;
    for (let back = count; done < back; ) {
      back = this.#handOut(done, back, batches);
      await this.#breathe();
      done = core.call.assessUpTo(back, false, performance.now() + SLICE_MILLISECONDS);
      await this.#breathe();
    }
    if (!this.#helpers.areCalled) await this.#considerHelp(count, performance.now() - start);
    for (const { end, answers } of batches.reverse()) {
      core.packet.bytes(await answers);
      core.send();
      while (done < end) {
        done = core.call.assessUpTo(end, true, this.#pacer.deadline);
        if (this.#pacer.isDue()) await this.#pacer.pause();
      }
    }
    core.call.endAssessing();
  }

  /** Batches shrink with what is left, so that all finish at about the same time. Returns the new `back`. */
  #handOut(front: number, back: number, batches: Batch[]): number {
    const [core, helpers, ask] = [this.#core, this.#helpers, this.#ask];
    for (let lane = helpers.free(); ask && lane !== undefined; lane = helpers.free()) {
      // A second batch is for a helper only while the caller has more than that to do.
      if (back - front <= 1 + helpers.inHand(lane)) break;
      const share = Math.ceil((back - front) / (2 * BATCHES_PER_HELPER * (helpers.count + 1)));
      const end = back;
      back -= Math.min(share, this.#largestBatch);
      core.call.askAbout(back, end);
      batches.push({ end, answers: helpers.track(lane, ask(core.bytes(), lane)) });
    }
    return back;
  }

  /** Tries a question, to see what handing over would cost beside a certificate that took so long alone. */
  async #considerHelp(count: number, milliseconds: number): Promise<void> {
    const { run } = this;
    const { least, megabyte } = MILLISECONDS[run.neighbours ? 'near' : 'far'];
    if (milliseconds < least) return;
    const sample = Math.ceil(count / 16);
    const start = performance.now();
    this.#core.call.askAbout(0, sample);
    const bytes = this.#core.bytes().length / sample;
    const cost = (performance.now() - start) / sample + (megabyte * bytes) / 2 ** 20;
    if (count < 2 || milliseconds < LEAST_GAIN * count * cost) return;
    this.#largestBatch = Math.ceil(MOST_BATCH_BYTES / bytes);
    let problem: string | undefined;
    const ask = async (questions: Uint8Array | undefined, lane: number): Promise<Uint8Array> => {
      problem ??= run.share(this.question);
      return run.perform('findViolations', { problem, questions }, { lane });
    };
    this.#ask = ask;
    await this.#helpers.call(count - 1, (lane) => ask(undefined, lane));
  }

  async #breathe(): Promise<void> {
    if (this.#pacer.isDue()) await this.#pacer.pause();
    else await this.run.neighbours?.listen();
  }
}
