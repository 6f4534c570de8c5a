import type { Core } from '../../../bindings/core';
import type { Findings, Options, Plan, Pretrained, Schema } from '../contract';
import { secondOrderFeatures } from './built-in-features';
import { DependencyCodec } from './codec';
import { detailsOf, type SavedPruner } from './details';
import { Pruner, savePruner } from './pruner';

/** Below this gap a pass takes ever more iterations of the LP, and gains ever less. */
const DEFAULT_TOLERANCE = 0.05;

/** The codec of trees with siblings and grandparents, which exist over the arcs that its pruner keeps. */
export class SecondOrderCodec extends DependencyCodec {
  readonly #pruner: Pruner;

  constructor(core: Core, options: Options, schema: Schema | null) {
    super(core, options, schema, secondOrderFeatures);
    const pretrained = options.pretrained as Pretrained;
    const saved = schema ? (detailsOf(schema).pruner as SavedPruner) : savePruner(pretrained);
    this.#pruner = new Pruner(saved, options, schema ?? pretrained.schema);
  }

  override addInput(input: unknown): number {
    const length = super.addInput(input);
    if (length === 0) return 0;
    for (const heads of this.#pruner.headsOf(input as unknown[]))
      this.core.packet.ints([heads.length, ...heads]);
    this.core.send().addKeptArcs(length);
    return length;
  }

  override close(): Schema {
    const schema = super.close();
    return { ...schema, details: { ...schema.details, pruner: this.#pruner.saved } };
  }

  plan({ learner }: Options, given: Options): Plan {
    return given.tolerance === undefined && learner !== 'perceptron'
      ? { changes: { tolerance: DEFAULT_TOLERANCE } }
      : {};
  }

  override findings(): Findings {
    return { certificate: 'relaxed', integral: this.core.call.shareIntegralTrees(), ...super.findings() };
  }

  protected override setStructure(relations: number): void {
    this.core.call.setSecondOrderTree(relations, this.options.projective as boolean);
  }
}
