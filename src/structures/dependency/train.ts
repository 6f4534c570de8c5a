import type { Core } from '../../../bindings/core';
import { InputError } from '../../../bindings/errors';
import { type Choices, idsFrom, readChoices } from '../../inference/shared/choices';
import { readHeadChoices } from '../../inference/trees/heads';
import type {
  Definition,
  Findings,
  HeldOut,
  Inspector,
  Known,
  Options,
  Plan,
  Pretrained,
  Schema,
  TrainingCodec,
} from '../contract';
import { firstOrderFeatures, prunerFeatures, secondOrderFeatures } from './built-in-features';
import { detailsOf, PRUNER_SECTIONS, RELATION_TABLE, type SavedPruner, VERSION } from './details';
import { dependencyEvaluator } from './evaluator';
import { DependencyCodec, dependencyTreePredictor, encodeTreeChoices, listChoices } from './predict';
import { Relations } from './relations';
import { admits, checkKnownTree, checkTruth, type KnownTree } from './true-trees';
import type { ArcContribution } from './types';

/** Pruning needs probabilities, but only rough ones. */
const PRUNER_TRAINING: Options = { learner: 'crf', C: 1, tolerance: 0.1, maxPasses: 10 };
/** Partial trees are trained on the marginal likelihood, whose passes do less. */
const PRUNER_PASSES_IF_PARTIAL = 30;
/** Below this gap a pass takes ever more iterations of the LP, and gains ever less. */
const SECOND_ORDER_TOLERANCE = 0.05;
/** One sweep of `smo` in so many solves the LP. */
const SECOND_ORDER_PERIOD = 2;

function savePruner({ schema }: Pretrained): SavedPruner {
  const { features, values } = detailsOf(schema);
  return { features, values, mostHeads: 6, leastShare: 0.02 };
}

/** With the option `isPruner` it learns a pruner: a small first-order model without relations. */
export class DependencyTrainingCodec extends DependencyCodec implements TrainingCodec {
  declare protected readonly relations: Relations;
  readonly targets = this;
  readonly #truth: KnownTree[] = [];
  #hasPartialTrees = false;

  constructor(core: Core, options: Options, schema: Schema | null) {
    const relations = new Relations(options.isPruner ? { ...options, labels: undefined } : options, schema);
    const usual = options.order === 2 ? secondOrderFeatures : firstOrderFeatures;
    const chooseFeatures = options.isPruner ? prunerFeatures : usual;
    super(core, options, schema, relations, chooseFeatures);
    const pretrained = options.pretrained as Pretrained | undefined;
    if (pretrained && !schema)
      this.openPruner(savePruner(pretrained), pretrained.sections, pretrained.schema);
  }

  addOutput(output: unknown, nodeCount: number): void {
    const { heads, labels } = checkTruth(output, nodeCount, this.options.partial === true);
    this.#hasPartialTrees ||=
      heads.some((head) => typeof head !== 'number') && heads.some((head) => head !== null);
    this.#truth.push({
      heads,
      labels: this.relations.add(this.options.isPruner ? { heads } : { heads, labels }),
    });
  }

  close(): Schema {
    const { relations, words, pruner } = this;
    if (this.schema === null && this.#truth.every(({ heads }) => heads.every((head) => head === null)))
      throw new InputError(
        'nothing in the training examples is labelled with a head; at least one must be known',
      );
    relations.close();
    const details = { version: VERSION, ...relations.details(), ...words.lexicon };
    this.setUp(details.rootRelations);
    return {
      labels: relations.set.labels,
      dense: [],
      columns: words.columns,
      ...words.form.saved,
      resolved: {},
      details: pruner ? { ...details, pruner: pruner.saved } : details,
      ...(pruner && {
        sections: Object.fromEntries(PRUNER_SECTIONS.map((name, table) => [name, pruner.sections[table]])),
      }),
    };
  }

  plan({ learner }: Options, given: Options): Plan {
    if (this.options.isPruner && this.#hasPartialTrees)
      return { changes: { maxPasses: PRUNER_PASSES_IF_PARTIAL } };
    if (this.pruner) this.core.call.expectCostlyInference(SECOND_ORDER_PERIOD);
    const isLoosened = this.pruner && given.tolerance === undefined && learner !== 'perceptron';
    return isLoosened ? { changes: { tolerance: SECOND_ORDER_TOLERANCE } } : {};
  }

  findings(): Findings {
    const { call } = this.core;
    return {
      ...(this.pruner && { certificate: 'relaxed', integral: call.shareIntegralTrees() }),
      replaced: call.countReplacedTrees(),
    };
  }

  *knowledge(): Generator<Known> {
    for (const tree of this.#truth) {
      const [heads, relations] = this.#choicesOf(tree);
      const knownCount = new Set([...heads, ...relations].map(([word]) => word)).size;
      const counts = { knownCount, unknownCount: tree.heads.length - knownCount };
      if (this.#isComplete(tree)) yield { kind: 'complete', words: [], ...counts };
      else if (knownCount === 0) yield { kind: 'none', words: [], ...counts };
      else yield { kind: 'constrained', words: encodeTreeChoices(heads, relations), ...counts };
    }
  }

  /** Any head or relation holds the place of one that is open. */
  sendTargets(): undefined {
    const { packet } = this.core;
    const { set } = this.relations;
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
        .map((label) => (obeysRule(label, word) ? this.relations.set.labels.indexOf(label) : -1))
        .filter((id) => id >= 0);
      return hasRelations && ids.length > 0 ? [[word, ids]] : [];
    });
    const choices = readHeadChoices(heads, nodeCount, 'heads');
    return { words: encodeTreeChoices(choices, relations), knownCount: choices.length };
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

  #isComplete({ heads, labels }: KnownTree): boolean {
    return heads.every(
      (head, word) =>
        typeof head === 'number' && (!this.relations.exist || typeof labels?.[word] === 'string'),
    );
  }

  #choicesOf({ heads, labels }: KnownTree): [heads: Choices, relations: Choices] {
    const idOf = idsFrom(this.relations.set);
    return [
      readHeadChoices(heads, heads.length, 'heads'),
      labels ? readChoices(labels, heads.length, idOf, 'labels') : [],
    ];
  }
}

export const dependencyTreeDefinition: Definition = {
  ...dependencyTreePredictor,
  createCodec: (core, options, schema) => new DependencyTrainingCodec(core, options, schema),
  createEvaluator: dependencyEvaluator,
  pretraining: (options) =>
    options.order === 2
      ? { options: { ...options, order: 1, isPruner: true }, training: PRUNER_TRAINING }
      : undefined,
  hasSlowInference: ({ order }) => order === 2,
};
