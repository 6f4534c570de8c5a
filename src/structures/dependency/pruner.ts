import { Core } from '../../../bindings/core';
import { InputError } from '../../../bindings/errors';
import type { Codec, Schema } from '../contract';
import { NO_RELATION, PRUNER_SECTIONS, type SavedPruner, VERSION } from './details';
import type { Dependencies, DependencyMarginals } from './types';

interface FirstOrderCodec extends Codec {
  decode(encoded: Int32Array): Dependencies;
  decodeMarginals(marginals: Float32Array, length: number): DependencyMarginals;
}

/** Chooses the arcs that a second-order model looks at, in an instance of the core of its own. */
export class Pruner {
  readonly #core = new Core();
  readonly #codec: FirstOrderCodec;

  constructor(
    readonly saved: SavedPruner,
    readonly sections: readonly Uint8Array[],
    { columns, normalForm }: Schema,
    createCodec: (core: Core, schema: Schema) => FirstOrderCodec,
  ) {
    const { features, values } = saved;
    const details = { version: VERSION, hasRelations: false, rootRelations: [], features, values };
    const schema = { labels: [NO_RELATION], dense: [], columns, normalForm, resolved: {}, details };
    this.#codec = createCodec(this.#core, schema);
    this.#codec.open();
    for (const [table, section] of sections.entries())
      this.#core.call.openTable(table, ...this.#core.place(PRUNER_SECTIONS[table], section));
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
