import type { Core } from '../../../bindings/core';
import { InputError } from '../../../bindings/errors';
import { DEPENDENT_SITES, WORD_SITES } from '../../../bindings/exports';
import { describe } from '../../base/values';
import { checkLength, readHeadChoices, refuseRanking } from '../../inference/trees/heads';
import { textFormOf } from '../../text/text-form';
import type { Findings, HeldOut, Inspector, Known, Options, Schema, TrainingCodec } from '../contract';
import { type Choices, checkKeys, idsFrom, readChoices } from '../shared/labels/constraints';
import { UNLABELLED } from '../shared/labels/knowledge';
import { labelRecords, strideOf } from '../shared/labels/marginals';
import { cellsOf } from '../shared/sequence/tokens';
import { ARC_STATES, detailsOf, RELATION_TABLE, VERSION } from './details';
import { admits, checkKnownTree, checkTree, type KnownTree, refuseSecondRoot } from './heads';
import { Relations } from './relations';
import type { FeatureSet } from './templates';
import type { ArcContribution, Dependencies, DependencyMarginals } from './types';
import { WordEncoder } from './words';

const listChoices = (choices: Choices): number[] => [
  choices.length,
  ...choices.flatMap(([word, ids]) => [word, ids.length, ...ids]),
];

const encodeChoices = (heads: Choices, relations: Choices = []): number[] =>
  listChoices(heads).concat(listChoices(relations));

/** The codec of first-order trees. */
export class DependencyCodec implements TrainingCodec {
  readonly #words: WordEncoder;
  readonly #relations: Relations;
  readonly #truth: KnownTree[] = [];

  constructor(
    protected readonly core: Core,
    protected readonly options: Options,
    protected readonly schema: Schema | null,
    chooseFeatures: (columns: number) => FeatureSet,
  ) {
    const known = schema ? { ...detailsOf(schema), columns: schema.columns as number } : undefined;
    this.#words = new WordEncoder(core, chooseFeatures, textFormOf(schema), known);
    this.#relations = new Relations(options.labels as string[] | undefined, schema, options.partial === true);
    core.onRefusal = refuseRanking;
  }

  addInput(input: unknown): number {
    if (!Array.isArray(input))
      throw new InputError(`input must be an array with a token for each word, not ${describe(input)}`);
    checkLength(input.length, () =>
      input
        .slice(0, 8)
        .map((token, at) => cellsOf(token, at)[0])
        .join(' '),
    );
    this.#words.add(input);
    return input.length;
  }

  addOutput(output: unknown, nodeCount: number): void {
    const tree = this.checkOutput(output, nodeCount);
    this.#truth.push({ heads: tree.heads, labels: this.#relations.add(tree) });
  }

  close(): Schema {
    if (this.schema === null && this.#truth.every(({ heads }) => heads.every((head) => head === null)))
      throw new InputError(
        'nothing in the training examples is labelled with a head; at least one must be known',
      );
    this.#relations.close();
    const details = { version: VERSION, ...this.#relations.details(), ...this.#words.lexicon };
    this.#setUp(details.rootRelations);
    return {
      labels: this.#relations.set.labels,
      dense: [],
      columns: this.#words.columns,
      ...this.#words.form.saved,
      resolved: {},
      details,
    };
  }

  open(): void {
    this.#relations.set.close();
    this.#words.isLearning = false;
    this.#setUp(detailsOf(this.schema as Schema).rootRelations);
  }

  *knowledge(): Generator<Known> {
    for (const tree of this.#truth) {
      const [heads, relations] = this.#choicesOf(tree);
      const knownCount = new Set([...heads, ...relations].map(([word]) => word)).size;
      const counts = { knownCount, unknownCount: tree.heads.length - knownCount };
      if (this.#isComplete(tree)) yield { kind: 'complete', words: [], ...counts };
      else if (knownCount === 0) yield { kind: 'none', words: [], ...counts };
      else yield { kind: 'constrained', words: encodeChoices(heads, relations), ...counts };
    }
  }

  /** Any head or relation holds the place of one that is open. */
  sendTargets(): undefined {
    const { packet } = this.core;
    const { set } = this.#relations;
    const trees = this.#truth.splice(0);
    for (const { heads, labels } of trees) {
      packet.ints(heads.map((head) => (typeof head === 'number' ? head : 0)));
      packet.ints(
        heads.map((_, word) => {
          const label = labels?.[word];
          return typeof label === 'string' ? set.idOf(label) : word % set.labels.length;
        }),
      );
    }
    for (const tree of trees)
      packet.ints(this.#isComplete(tree) ? [0] : [1, ...listChoices(this.#choicesOf(tree)[0])]);
    this.core.send().setTargets();
  }

  findings(): Findings {
    return { replaced: this.core.call.countReplacedTrees() };
  }

  decode(encoded: Int32Array): Dependencies {
    const length = encoded.length / 2;
    const heads: number[] = [];
    const labels: string[] = [];
    for (let i = 0; i < length; i++) {
      heads.push(encoded[i]);
      labels.push(this.#relations.set.labels[encoded[length + i]]);
    }
    return this.#relations.exist ? { heads, labels } : { heads };
  }

  encodeConstraints(constraints: unknown, nodeCount: number): number[] {
    const { allowed } = checkKeys(constraints, ['allowed'], 'the constraints');
    return encodeChoices(readHeadChoices(allowed, nodeCount, 'allowed'));
  }

  encodeKnown(known: unknown, nodeCount: number): number[][] {
    const { heads, labels } = checkKeys(known, ['heads', 'labels'], 'the known output');
    const hasLabels = labels !== undefined && labels !== null;
    if (hasLabels && !this.#relations.exist)
      throw new InputError('the known output has labels, but the model has no relations');
    const relations = hasLabels ? readChoices(labels, nodeCount, idsFrom(this.#relations.set), 'labels') : [];
    return [encodeChoices(readHeadChoices(heads, nodeCount, 'heads'), relations)];
  }

  /** Leaves open each relation that the model could not give. The core passes over a tree that it cannot. */
  encodeHeldOut(output: unknown, nodeCount: number): HeldOut {
    const { heads, labels = [] } = checkKnownTree(output, nodeCount);
    const { rootRelations, hasRelations } = detailsOf(this.schema as Schema);
    const obeysRule = (label: string, word: number): boolean =>
      rootRelations.length === 0 ||
      (rootRelations.includes(label) ? admits(heads[word], 0) : heads[word] !== 0);
    const relations = labels.flatMap((choice, word): Choices => {
      const ids = [choice ?? []]
        .flat()
        .map((label) => (obeysRule(label, word) ? this.#relations.set.labels.indexOf(label) : -1))
        .filter((id) => id >= 0);
      return hasRelations && ids.length > 0 ? [[word, ids]] : [];
    });
    const choices = readHeadChoices(heads, nodeCount, 'heads');
    return { words: encodeChoices(choices, relations), knownCount: choices.length };
  }

  decodeMarginals(marginals: Float32Array, length: number): DependencyMarginals {
    const { labels } = this.#relations.set;
    const stride = strideOf(labels.length);
    const arc = (word: number, place: number): number =>
      Math.min(1, marginals[WORD_SITES * length * stride + ARC_STATES.length * (word * length + place)]);
    const heads = Array.from({ length }, (_, word) => [
      arc(word, word),
      ...Array.from({ length }, (_, place) => (place === word ? 0 : arc(word, place))),
    ]);
    if (!this.#relations.exist) return { heads };
    const sums = new Float32Array(length * stride);
    for (let word = 0; word < length; word++) {
      for (let at = 0; at < DEPENDENT_SITES * stride; at++)
        sums[word * stride + (at % stride)] += marginals[WORD_SITES * word * stride + at];
    }
    return { heads, labels: labelRecords(sums, length, labels) };
  }

  explain(inspector: Inspector): ArcContribution[] {
    const { heads, labels } = this.decode(inspector.best);
    return heads.flatMap((head, position) => {
      this.core.call.listTreeParts(position + 1);
      const parts = this.core.ints().slice();
      // An attribute of an arc has a weight for any length and one for this length, which make one record.
      const records = new Map<string, ArcContribution>();
      for (let at = 0; at < parts.length; at += 3) {
        const [table, site, state] = parts.subarray(at, at + 3);
        const relation = table === RELATION_TABLE && labels && { label: labels[position] };
        for (const term of inspector.terms(table, site, state)) {
          const key = `${site} ${term.attribute}`;
          const contribution = term.contribution + (records.get(key)?.contribution ?? 0);
          records.set(key, { position, head, ...relation, ...term, contribution });
        }
      }
      return [...records.values()].sort((a, b) => b.contribution - a.contribution);
    });
  }

  protected setStructure(relations: number): void {
    this.core.call.setDependencyTree(relations, this.options.projective as boolean);
  }

  protected checkOutput(output: unknown, nodeCount: number): KnownTree {
    if (!this.options.partial) return checkTree(output, nodeCount);
    if (output === UNLABELLED) return { heads: Array(nodeCount).fill(null) };
    const tree = checkKnownTree(output, nodeCount);
    refuseSecondRoot(tree.heads);
    return tree;
  }

  #setUp(rootRelations: readonly string[]): void {
    const { set } = this.#relations;
    this.setStructure(set.labels.length);
    this.core.packet.ints([rootRelations.length, ...rootRelations.map((label) => set.idOf(label))]);
    this.core.send().setRules();
  }

  #isComplete({ heads, labels }: KnownTree): boolean {
    return heads.every(
      (head, word) =>
        typeof head === 'number' && (!this.#relations.exist || typeof labels?.[word] === 'string'),
    );
  }

  #choicesOf({ heads, labels }: KnownTree): [heads: Choices, relations: Choices] {
    const idOf = idsFrom(this.#relations.set);
    return [
      readHeadChoices(heads, heads.length, 'heads'),
      labels ? readChoices(labels, heads.length, idOf, 'labels') : [],
    ];
  }
}
