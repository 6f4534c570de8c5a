import type { BaseCore } from '../../../bindings/base-core';
import { PAIR_TABLE } from '../../../bindings/exports';
import { idsFrom, labelsOption } from '../../inference/shared/choices';
import { labelRecords } from '../../inference/shared/marginals';
import type { Codec, Options, PredictDefinition, Schema, TableShape } from '../contract';
import { biasOption } from '../shared/features/reader';
import { FeatureWriter } from '../shared/features/writer';
import type { Labels } from '../shared/labels/labels';
import { OneSiteCodec } from '../shared/one-site';
import { type TextReader, textOption } from '../shared/prose/text-reader';
import { checkDetails, type Edge, type EdgeKind, edgesOf } from './edges';
import { encodeConstraints, encodeKnown } from './sets';

/** The junction tree of all pairs doubles with each label. */
export const MAX_EXACT_LABELS = 16;

export class MultilabelCodec extends OneSiteCodec implements Codec {
  protected readonly kind: EdgeKind;
  protected details: Options | undefined;
  protected edges: readonly Edge[] = [];
  protected isRelaxed = false;
  readonly #pairs: FeatureWriter | undefined;
  readonly #isTraining: boolean;

  constructor(core: BaseCore, options: Options, schema: Schema | null, labels?: Labels, prose?: TextReader) {
    super(core, options, schema, labels, prose);
    this.kind = (options.edges ?? 'none') as EdgeKind;
    this.#isTraining = options.isTraining === true;
    this.details = schema?.details;
    if (this.kind !== 'none') this.#pairs = new FeatureWriter(core, PAIR_TABLE, true, []);
  }

  override addInput(input: unknown): number {
    super.addInput(input);
    this.#pairs?.write(null);
    if (this.#pairs) this.core.send().addSites(PAIR_TABLE, 1);
    if (!this.#isTraining) this.core.call.addLabelAbsences();
    return 1;
  }

  decode(encoded: Int32Array): string[] {
    return idsIn(encoded).map((id) => this.labels.labels[id]);
  }

  decodeMarginals(marginals: Float32Array): Record<string, number> {
    return labelRecords(marginals, 1, this.labels.labels)[0];
  }

  encodeConstraints(constraints: unknown): number[] {
    return encodeConstraints(constraints, idsFrom(this.labels));
  }

  encodeKnown(known: unknown): number[][] {
    return [encodeKnown(known, idsFrom(this.labels))];
  }

  open(): void {
    const { labels } = this.labels;
    if (this.kind === 'none') {
      this.core.call.setIndependentLabels(labels.length);
      return;
    }
    this.edges = edgesOf({ edges: this.kind }, { labels, details: this.details });
    this.isRelaxed = this.kind === 'all' && labels.length > MAX_EXACT_LABELS;
    this.core.packet.ints(this.edges.flat());
    this.core.send().setLinkedLabels(labels.length, this.edges.length, !this.isRelaxed);
  }
}

/** The bits that are set, ascending. */
export function idsIn(words: Int32Array): number[] {
  const ids: number[] = [];
  for (let index = 0; index < words.length; index++)
    for (let bits = words[index]; bits !== 0; bits &= bits - 1)
      ids.push(32 * index + 31 - Math.clz32(bits & -bits));
  return ids;
}

const hasEdges = ({ edges = 'none' }: Options): boolean => edges !== 'none';

function tables(options: Options, schema: Schema): TableShape[] {
  const { labels, dense } = schema;
  const own = { labels, dense, hasConstant: options.bias === true };
  if (!hasEdges(options)) return [own];
  const edges = edgesOf(options, schema);
  // A table needs a column even if a single label leaves it no edge.
  const columns: readonly Edge[] = edges.length > 0 ? edges : [[0, 0]];
  const [partners, seconds] = [0, 1].map((side) => columns.map((ends) => labels[ends[side]]));
  return [own, { labels: seconds, partners, dense: [], hasConstant: edges.length > 0 }];
}

export const multilabelPredictor: PredictDefinition<BaseCore> = {
  kind: 'multilabel',
  options: {
    edges: {
      type: 'choice',
      choices: ['none', 'tree', 'all'],
      default: 'none',
      help: 'which pairs of labels have a weight for occurring together',
    },
    labels: labelsOption,
    bias: biasOption,
    text: textOption,
  },
  tables,
  lacks: (options) => ({
    pacBayes: 'its terms count one label for each node; judge the model with evaluate on held-out examples',
    ...(hasEdges(options) && {
      nBest: "only edges: 'none' ranks sets; use marginals, or score the sets in question",
    }),
  }),
  checkDetails,
  createCodec: (core, options, schema) => new MultilabelCodec(core, options, schema),
};
