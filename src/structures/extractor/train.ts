import type { Core } from '../../../bindings/core';
import { InputError } from '../../../bindings/errors';
import type { Pacer } from '../../base/pacer';
import { extractorTemplates } from '../../text/built-in-templates';
import { distinctLabels } from '../../text/spellings';
import { splitText } from '../../text/tokenize';
import type {
  Connectivity,
  Definition,
  HeldOut,
  Inspector,
  Options,
  Schema,
  TrainingCodec,
} from '../contract';
import type { LabelSet } from '../shared/labels/label-set';
import { CaselessCopy } from '../tagger/caseless-examples';
import { TaggerTrainingCodec } from '../tagger/train';
import type { Example } from '../types';
import { spanEvaluator } from './evaluator';
import { ExtractorCodec, extractorPredictor, spanLabelsOf, taggerSchemaOf } from './predict';
import { checkSpans, refuseCuts, tagsOfText } from './text-spans';

const tagsOfLabels = (labels: readonly string[]): string[] => [
  ...labels.flatMap((label) => [`B-${label}`, `I-${label}`]),
  'O',
];

class ExtractorTrainingCodec extends ExtractorCodec implements TrainingCodec {
  declare protected readonly tagger: TaggerTrainingCodec;
  readonly targets: LabelSet;

  constructor(core: Core, options: Options, schema: Schema | null) {
    const known = schema ? spanLabelsOf(schema) : distinctLabels((options.labels ?? []) as string[]);
    const labels = options.labels === undefined ? undefined : tagsOfLabels(known);
    const tagging = { ...options, scheme: 'bio', labels };
    const inner = schema && taggerSchemaOf(schema);
    const tagger = new TaggerTrainingCodec(core, tagging, inner, () => extractorTemplates, true);
    super(options, schema, tagger, known);
    if (labels) this.closedTags = new Set(labels);
    this.targets = tagger.targets;
    // Costs name the labels of spans, and `O` for the text outside them.
    this.targets.costNameOf = (tag): string => (tag === 'O' ? tag : tag.slice(2));
  }

  override addInput(input: unknown): number {
    if (!(input instanceof CaselessCopy)) return super.addInput(input);
    return this.tagger.addInput(new CaselessCopy(this.readText(input.input)));
  }

  examplesFrom(
    readAll: () => Promise<readonly Example[]>,
    training: Options,
    pacer: Pacer,
  ): Promise<Iterable<Example> | undefined> {
    return this.tagger.examplesFrom(readAll, training, pacer, (input) =>
      typeof input === 'string' ? splitText(input, this.tokenizer, this.form).map(({ text }) => text) : [],
    );
  }

  addOutput(output: unknown, nodeCount: number, isRepeat?: boolean): void {
    const spans = this.checkSpans(output);
    refuseCuts(this.text, this.allTokens, spans, this.tokenizer);
    const tags = tagsOfText(this.tokens, spans);
    if (!this.canGive(spans, tags)) {
      throw new InputError(
        'the model cannot give this output: it saw no such span of several tokens, no such punctuation in a span, or no text outside spans',
      );
    }
    this.tagger.addOutput(tags, nodeCount, isRepeat);
  }

  close(): Schema {
    const { labels: tags, columns: _, tags: __, resolved, ...rest } = this.tagger.close();
    const spell = (label: string): string => this.spellings.labels[this.spellings.add(label)];
    const labels = tags.map((tag) => (tag === 'O' ? tag : tag.slice(0, 2) + spell(tag.slice(2))));
    return { labels, ...rest, resolved: { tokenizer: this.tokenizer, templates: resolved.templates } };
  }

  connectivity(): Connectivity {
    return this.tagger.connectivity();
  }

  positionOf(node: number): number {
    return this.positions?.[node] ?? node;
  }

  explain(inspector: Inspector): unknown[] {
    return this.tagger.explain(inspector).map((each) => ({
      ...each,
      position: this.positionOf(each.position),
      ...(each.neighbour !== undefined && { neighbour: this.positionOf(each.neighbour) }),
    }));
  }

  encodeHeldOut(output: unknown, nodeCount: number): HeldOut {
    return this.tagger.encodeHeldOut(
      tagsOfText(this.tokens, checkSpans(this.text, output, this.form)),
      nodeCount,
    );
  }
}

export const extractorDefinition: Definition = {
  ...extractorPredictor,
  createCodec: (core, options, schema) => new ExtractorTrainingCodec(core, options, schema),
  createEvaluator: spanEvaluator,
  schemaLabelsOf: tagsOfLabels,
};
