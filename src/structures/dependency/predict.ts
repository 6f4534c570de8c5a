import type { Core } from '../../../bindings/core';
import { InputError } from '../../../bindings/errors';
import { DEPENDENT_SITES, WORD_SITES } from '../../../bindings/exports';
import { checkKeys, mustBe } from '../../base/checks';
import { type Choices, idsFrom, labelsOption, readChoices } from '../../inference/shared/choices';
import { labelRecords, strideOf } from '../../inference/shared/marginals';
import { checkLength, readHeadChoices, refuseRanking } from '../../inference/trees/heads';
import { textFormOf } from '../../text/text-form';
import type { Ability, Codec, Options, PredictDefinition, Schema } from '../contract';
import { Labels } from '../shared/labels/labels';
import { wordsOfTokens } from '../shared/sequence/tokens';
import {
  ARC_STATES,
  checkDetails,
  dependencyTables,
  detailsOf,
  MAX_RELATIONS,
  PRUNER_SECTIONS,
  type SavedPruner,
  sectionsOf,
} from './details';
import { Pruner } from './pruner';
import type { FeatureSet } from './templates';
import type { Dependencies, DependencyMarginals } from './types';
import { WordEncoder } from './words';

export const listChoices = (choices: Choices): number[] => [
  choices.length,
  ...choices.flatMap(([word, ids]) => [word, ids.length, ...ids]),
];

export const encodeTreeChoices = (heads: Choices, relations: Choices = []): number[] =>
  listChoices(heads).concat(listChoices(relations));

/** Of second order, it scores siblings and grandparents, over the arcs that its pruner keeps. */
export class DependencyCodec implements Codec {
  protected readonly words: WordEncoder;
  protected pruner: Pruner | undefined;

  /** `chooseFeatures` is for a new model. */
  constructor(
    protected readonly core: Core,
    protected readonly options: Options,
    protected readonly schema: Schema | null,
    protected readonly relations: { readonly set: Labels; readonly exist: boolean | undefined },
    chooseFeatures?: (columns: number) => FeatureSet,
  ) {
    const known = schema ? { ...detailsOf(schema), columns: schema.columns as number } : undefined;
    this.words = new WordEncoder(core, chooseFeatures, textFormOf(schema), known);
    core.onRefusal = refuseRanking;
    if (!known?.pruner) return;
    const sections = PRUNER_SECTIONS.map((name) => schema?.sections?.[name] ?? core.copySection(name));
    this.openPruner(known.pruner, sections, schema as Schema);
  }

  open(): void {
    this.words.isLearning = false;
    this.setUp(detailsOf(this.schema as Schema).rootRelations);
  }

  addInput(input: unknown): number {
    if (!Array.isArray(input)) throw mustBe('input', 'an array with a token for each word', input);
    const { core, pruner } = this;
    checkLength(input.length, () => wordsOfTokens(input.slice(0, 8)).join(' '));
    this.words.add(input);
    if (pruner === undefined || input.length === 0) return input.length;
    for (const heads of pruner.headsOf(input)) core.packet.ints([heads.length, ...heads]);
    core.send().addKeptArcs(input.length);
    return input.length;
  }

  decode(encoded: Int32Array): Dependencies {
    const length = encoded.length / 2;
    const heads: number[] = [];
    const labels: string[] = [];
    for (let i = 0; i < length; i++) {
      heads.push(encoded[i]);
      labels.push(this.relations.set.labels[encoded[length + i]]);
    }
    return this.relations.exist ? { heads, labels } : { heads };
  }

  encodeConstraints(constraints: unknown, nodeCount: number): number[] {
    const { allowed } = checkKeys(constraints, ['allowed'], 'the constraints');
    return encodeTreeChoices(readHeadChoices(allowed, nodeCount, 'allowed'));
  }

  encodeKnown(known: unknown, nodeCount: number): number[][] {
    const { heads, labels } = checkKeys(known, ['heads', 'labels'], 'the known output');
    const hasLabels = labels !== undefined && labels !== null;
    if (hasLabels && !this.relations.exist)
      throw new InputError('the known output has labels, but the model has no relations');
    const relations = hasLabels ? readChoices(labels, nodeCount, idsFrom(this.relations.set), 'labels') : [];
    return [encodeTreeChoices(readHeadChoices(heads, nodeCount, 'heads'), relations)];
  }

  decodeMarginals(marginals: Float32Array, length: number): DependencyMarginals {
    const { labels } = this.relations.set;
    const stride = strideOf(labels.length);
    const arc = (word: number, place: number): number =>
      Math.min(1, marginals[WORD_SITES * length * stride + ARC_STATES.length * (word * length + place)]);
    const heads = Array.from({ length }, (_, word) => [
      arc(word, word),
      ...Array.from({ length }, (_, place) => (place === word ? 0 : arc(word, place))),
    ]);
    if (!this.relations.exist) return { heads };
    const sums = new Float32Array(length * stride);
    for (let word = 0; word < length; word++) {
      for (let at = 0; at < DEPENDENT_SITES * stride; at++)
        sums[word * stride + (at % stride)] += marginals[WORD_SITES * word * stride + at];
    }
    return { heads, labels: labelRecords(sums, length, labels) };
  }

  protected openPruner(saved: SavedPruner, sections: readonly Uint8Array[], schema: Schema): void {
    this.pruner = new Pruner(saved, sections, schema, (core, own) => createCodec(core, this.options, own));
  }

  protected setUp(rootRelations: readonly string[]): void {
    const { core, options } = this;
    const { set } = this.relations;
    const setTree = this.pruner ? core.call.setSecondOrderTree : core.call.setDependencyTree;
    setTree(set.labels.length, options.projective as boolean);
    core.packet.ints([rootRelations.length, ...rootRelations.map((label) => set.idOf(label))]);
    core.send().setRules();
  }
}

function createCodec(core: Core, options: Options, schema: Schema): DependencyCodec {
  const set = new Labels(schema, MAX_RELATIONS);
  return new DependencyCodec(core, options, schema, { set, exist: detailsOf(schema).hasRelations });
}

const LACKS: Partial<Record<Ability, string>> = {
  kernel: 'a kernel on every candidate arc is too slow, and the built-in features are conjunctions already',
  costs: 'a wrong head always costs 1 and a wrong relation 0.5; an example may have a weight',
  polytope: 'the polytope of trees is not built in; leave solver out',
  attributes: 'they belong to arcs, not to words; explain lists those of the predicted tree',
  pacBayes: 'its figures count the outputs of a labelling, not of a tree',
};

const SECOND_ORDER_LACKS: Partial<Record<Ability, string>> = {
  ...LACKS,
  marginals: 'a sum over trees with siblings and grandparents is intractable; use order: 1',
  nBest: 'ranking trees with siblings and grandparents is intractable; use order: 1',
};

export const dependencyTreePredictor: PredictDefinition = {
  kind: 'dependencyTree',
  options: {
    labels: labelsOption,
    projective: { type: 'boolean', default: false, help: 'allow only trees whose arcs do not cross' },
    order: { type: 'integer', min: 1, max: 2, default: 1, help: '2 also scores siblings and grandparents' },
  },
  tables: dependencyTables,
  lacks: ({ order }) => (order === 2 ? SECOND_ORDER_LACKS : LACKS),
  latent: ['partial'],
  checkDetails,
  sectionsOf,
  labelsOf: (schema) => (detailsOf(schema).hasRelations ? [...schema.labels] : []),
  createCodec,
};
