import { Core } from '../../../bindings/core';
import { InputError } from '../../../bindings/errors';
import type { Options, Plan, Pretrained, Schema } from '../contract';
import { prunerFeatures } from './built-in-features';
import { DependencyCodec } from './codec';
import { detailsOf, NO_RELATION, type SavedPruner, VERSION } from './details';
import type { KnownTree } from './heads';

/** Pruning needs probabilities, but only rough ones. */
export const PRUNER_TRAINING: Options = { learner: 'crf', C: 1, tolerance: 0.1, maxPasses: 10 };
/** The marginal likelihood is for L-BFGS, whose passes do less. */
const PASSES_IF_PARTIAL = 30;
const KEPT = { mostHeads: 6, leastShare: 0.02 };

/** Learns a pruner: a small first-order model that passes over relations. */
export class PrunerCodec extends DependencyCodec {
  #hasPartialTrees = false;

  constructor(core: Core, options: Options, schema: Schema | null) {
    super(core, { ...options, labels: undefined }, schema, prunerFeatures);
  }

  plan(): Plan {
    return this.#hasPartialTrees ? { changes: { maxPasses: PASSES_IF_PARTIAL } } : {};
  }

  protected override checkOutput(output: unknown, nodeCount: number): KnownTree {
    const { heads } = super.checkOutput(output, nodeCount);
    this.#hasPartialTrees ||=
      heads.some((head) => typeof head !== 'number') && heads.some((head) => head !== null);
    return { heads };
  }
}

export function savePruner({ schema, sections }: Pretrained): SavedPruner {
  const { features, values } = detailsOf(schema);
  const encode = (bytes: Uint8Array): string =>
    btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
  return { features, values, ...KEPT, sections: sections.map(encode) };
}

function decodeSection(text: string): Uint8Array {
  try {
    return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  } catch {
    throw new InputError("its pruner's weights are not in base 64");
  }
}

/** Chooses the arcs that a second-order model looks at, in an instance of the core of its own. */
export class Pruner {
  readonly #core = new Core();
  readonly #codec: PrunerCodec;

  constructor(
    readonly saved: SavedPruner,
    options: Options,
    { columns, normalForm }: Schema,
  ) {
    const { features, values, sections } = saved;
    const details = { version: VERSION, hasRelations: false, rootRelations: [], features, values };
    const schema = { labels: [NO_RELATION], dense: [], columns, normalForm, resolved: {}, details };
    this.#codec = new PrunerCodec(this.#core, options, schema);
    this.#codec.open();
    for (const [table, section] of sections.map(decodeSection).entries()) {
      this.#core.packet.bytes(section);
      this.#core.send().loadTable(table, section.length);
    }
  }

  /** The likely heads of each word. They include those of the best tree, so they always hold one. */
  headsOf(tokens: readonly unknown[]): number[][] {
    const { call } = this.#core;
    const { mostHeads, leastShare } = this.saved;
    call.clearExamples();
    call.endExample(this.#codec.addInput(tokens), 1);
    call.scoreExample(false);
    if (!Number.isFinite(call.decode())) throw new InputError("the pruner's scores overflow");
    const best = this.#codec.decode(this.#core.ints()).heads;
    call.marginals(1, false);
    return this.#codec
      .decodeMarginals(this.#core.floats(), tokens.length)
      .heads.map((probabilities, position) => {
        const floor = leastShare * Math.max(...probabilities);
        const likely = [...probabilities.keys()]
          .filter((head) => probabilities[head] > floor)
          .sort((a, b) => probabilities[b] - probabilities[a])
          .slice(0, mostHeads);
        return likely.includes(best[position]) ? likely : [...likely, best[position]];
      });
  }
}
