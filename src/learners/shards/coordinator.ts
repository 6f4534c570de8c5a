// CoCoA+: each shard raises its own share of the dual from a common η, and the changes are added up.

import type { Run, Shared } from '../../model/executor';
import type { Certificate, Engine, EngineState, Stage } from '../engine';
import type { Problem } from '../problem';
import type { Outcome, Shard, State } from './messages';
import { PublishedEta } from './published-eta';

interface Notes {
  readonly gap: number;
  readonly isAhead: boolean;
  /** Of each shard's state. */
  readonly blockCounts: readonly number[];
}

/**
 * Shards certify η and do the next pass from it in one round, since both need the same η. That pass is kept aside
 * until it is asked for. Changes are added in the order of the shards, so no bit depends on who finished first.
 */
export class ShardedEngine implements Engine {
  readonly #eta: PublishedEta;
  #states: readonly (State | undefined)[];
  #ahead: readonly Outcome[] | undefined;
  /** R(w) and R*(η). */
  #penalty = 0;
  #conjugate = 0;
  #gap = 1;
  /** A certificate after a rebuild is expected to be the last. */
  #isRebuilt = false;
  #certificate!: Certificate;

  constructor(
    private readonly run: Run,
    private readonly problem: Problem,
    private readonly shards: readonly { readonly key: Shared<Shard>; readonly size: number }[],
  ) {
    this.#eta = new PublishedEta(run, problem.core);
    this.#states = shards.map(() => undefined);
    this.#eta.update();
  }

  async stage(stage: Stage): Promise<void> {
    const ahead = this.#ahead;
    this.#ahead = undefined;
    if (stage !== 'pass') for (const { state } of ahead ?? []) this.#release(state);
    if (stage === 'certify') return this.#certify();
    const outcomes = (stage === 'pass' && ahead) || (await this.#exchange([stage]));
    const { core } = this.problem;
    this.#isRebuilt = stage === 'rebuild';
    if (this.#isRebuilt) core.call.resetEta();
    for (const { change } of outcomes) {
      core.packet.bytes(change as Uint8Array);
      core.send().addChange(outcomes.length);
    }
    this.#adopt(outcomes);
    this.#settle();
  }

  certificate(): Certificate {
    return this.#certificate;
  }

  /** The blocks are η, the changes of any pass that is ahead, and the latest states. */
  async save(): Promise<EngineState> {
    const { run, problem } = this;
    const ahead = this.#ahead;
    const keys = ahead?.map(({ state }) => state) ?? this.#states;
    const states = await Promise.all(keys.map((key) => run.fetch(key as State)));
    const notes: Notes = {
      gap: this.#gap,
      isAhead: ahead !== undefined,
      blockCounts: states.map(({ length }) => length),
    };
    problem.core.call.publishEta(true);
    const changes = ahead?.map(({ change }) => change as Uint8Array) ?? [];
    return { notes, blocks: [problem.core.bytes(), ...changes, ...states.flat()] };
  }

  async restore({ notes, blocks: [eta, ...blocks] }: EngineState): Promise<void> {
    const { run, problem } = this;
    const { gap, isAhead, blockCounts } = notes as Notes;
    problem.core.packet.bytes(eta);
    problem.core.send().receiveEta(true);
    problem.core.call.useCommonEta();
    this.#eta.update(true);
    this.#gap = gap;
    const changes = blocks.splice(0, isAhead ? blockCounts.length : 0);
    this.#states = blockCounts.map((count) => run.share<readonly Uint8Array[]>(blocks.splice(0, count)));
    this.#ahead = isAhead ? changes.map((change) => ({ change })) : undefined;
  }

  async #certify(): Promise<void> {
    const outcomes = await this.#exchange(this.#isRebuilt ? ['certify'] : ['certify', 'pass']);
    if (this.#isRebuilt) this.#adopt(outcomes);
    else this.#ahead = outcomes;
    let [primal, dual, fractional, size] = [this.#penalty, -this.#conjugate, 0, 0];
    for (const [index, outcome] of outcomes.entries()) {
      const { primal: loss, dual: gain, findings } = outcome.certificate as Certificate;
      primal += loss;
      dual += gain;
      fractional += this.shards[index].size * (1 - (findings.integral ?? 1));
      size += this.shards[index].size;
    }
    if (primal >= dual && primal > 0) this.#gap = Math.min(1, 1 - dual / primal);
    const own = this.problem.codec.findings?.() ?? {};
    const findings = own.integral === undefined ? own : { ...own, integral: 1 - fractional / size };
    this.#certificate = { primal, dual, hasConverged: false, findings };
  }

  #exchange(stages: readonly Stage[]): Promise<Outcome[]> {
    const common = { eta: this.#eta.keys, gap: this.#gap, stages };
    return Promise.all(
      this.shards.map(({ key }, lane) =>
        this.run.perform('runRound', { ...common, shard: key, state: this.#states[lane] }, { lane }),
      ),
    );
  }

  #adopt(outcomes: readonly Outcome[]): void {
    this.#states = this.#states.map((old, index) => {
      const { state } = outcomes[index];
      if (state !== undefined) this.#release(old);
      return state ?? old;
    });
  }

  #release(state: State | undefined): void {
    if (state !== undefined) this.run.release(state);
  }

  #settle(): void {
    const { core } = this.problem;
    core.call.settleEta();
    [this.#penalty, this.#conjugate] = core.doubles();
    this.#eta.update();
  }
}
