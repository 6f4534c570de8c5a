// What works through the examples for `Passes`: one instance of the core, or shards on an executor.

import type { Core } from '../../bindings/core';
import { STAGES } from '../../bindings/exports';
import type { Pacer } from '../model/pacer';
import type { Codec, Findings } from '../structures/definition';

/** How many turns of the pacer a stage counts for, however short it was. */
const STAGE_TURNS = 64;

export type Stage = (typeof STAGES)[number];

export interface Certificate {
  readonly primal: number;
  readonly dual: number;
  /** Set by a solver without a dual once its own test is met. */
  readonly hasConverged: boolean;
  readonly findings: Findings;
}

/** Where an engine stands between two passes. `notes` go into JSON. */
export interface EngineState {
  readonly notes?: unknown;
  readonly blocks: readonly Uint8Array[];
}

export interface Engine {
  stage(stage: Stage): Promise<void>;
  /** What the last stage, `'certify'`, found. */
  certificate(): Certificate;
  save(): Promise<EngineState>;
  /** Before any stage. The state is that of an engine that was set up alike. */
  restore(state: EngineState): Promise<void>;
}

/** The solver's state in a core, with or without its weights. */
export function saveBlocks(core: Core, hasWeights: boolean): Uint8Array[] {
  const blocks: Uint8Array[] = [];
  let next = 0;
  do {
    next = core.call.saveState(next, hasWeights);
    blocks.push(core.bytes());
  } while (next > 0);
  return blocks;
}

export function loadBlocks(core: Core, blocks: readonly Uint8Array[], hasWeights: boolean): void {
  for (const block of blocks) {
    core.packet.bytes(block);
    core.send().loadState(hasWeights);
  }
}

export class LocalEngine implements Engine {
  constructor(
    private readonly core: Core,
    private readonly codec: Codec,
    private readonly pacer: Pacer,
    private readonly hasKernel = false,
  ) {}

  async stage(stage: Stage): Promise<void> {
    const { core, pacer } = this;
    core.call.beginStage(STAGES.indexOf(stage));
    while (!core.call.resumeStage(pacer.deadline)) await pacer.pause();
    if (pacer.isDue(STAGE_TURNS)) await pacer.pause();
  }

  certificate(): Certificate {
    const findings = this.codec.findings?.() ?? {};
    this.core.call.certificate();
    const [primal, dual, hasConverged] = this.core.doubles();
    return { primal, dual, hasConverged: hasConverged !== 0, findings };
  }

  async save(): Promise<EngineState> {
    return { blocks: saveBlocks(this.core, true) };
  }

  async restore({ blocks }: EngineState): Promise<void> {
    loadBlocks(this.core, blocks, true);
    // A kernel's coefficients are not among the weights, but they follow from the dual variables.
    if (this.hasKernel) await this.stage('rebuild');
  }
}
