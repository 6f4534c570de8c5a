import { InputError } from '../../../bindings/errors';
import type { Options, Schema } from '../contract';
import { LabelSet } from '../shared/labels/label-set';
import type { Choice } from '../types';
import { type Details, detailsOf, MAX_RELATIONS, NO_RELATION } from './details';
import { admits, type KnownTree } from './true-trees';

/** Collects the relations of the training trees, and which of them belong to the root. */
export class Relations {
  readonly set: LabelSet;
  /** `undefined` until the first sentence has shown it or, with `partial`, the first relation. */
  exist: boolean | undefined;
  readonly #ofRoots = new Set<string>();
  readonly #ofOthers = new Set<string>();

  constructor(
    private readonly options: Options,
    schema: Schema | null,
  ) {
    this.set = new LabelSet(options, schema, MAX_RELATIONS);
    if (options.labels !== undefined) this.exist = true;
    if (schema === null) return;
    const { hasRelations, rootRelations } = detailsOf(schema);
    this.exist = hasRelations;
    for (const label of schema.labels) {
      // An old model without the rule must not gain it.
      if (rootRelations.length === 0 || rootRelations.includes(label)) this.#ofRoots.add(label);
      if (!rootRelations.includes(label)) this.#ofOthers.add(label);
    }
  }

  /** Checks the relations of a true tree, and returns one for each word unless it says nothing of them. */
  add({ heads, labels: given }: KnownTree): readonly Choice[] | undefined {
    const labels = given?.some((label) => label !== null) ? given : undefined;
    if (heads.length === 0 || (this.options.partial && labels === undefined)) return undefined;
    this.exist ??= labels !== undefined;
    if (this.exist !== (labels !== undefined)) {
      throw new InputError(
        this.exist
          ? 'the output has no labels, but the model has relations; only training with partial: true takes that'
          : 'the output has labels, but training began without; give them for every sentence or for none, or use the option partial: true',
      );
    }
    for (const [position, label] of labels?.entries() ?? []) {
      const members = [label ?? []].flat();
      for (const member of members) this.set.idOf(member, position);
      if (heads[position] === 0 && members.length === 1) this.#ofRoots.add(members[0]);
      if (!admits(heads[position], 0) && members.length === 1) this.#ofOthers.add(members[0]);
    }
    return labels;
  }

  close(): void {
    if (!this.exist) this.set.idOf(NO_RELATION);
    this.set.close();
  }

  details(): Pick<Details, 'hasRelations' | 'rootRelations'> {
    const { set } = this;
    const [roots, others] = [this.#ofRoots, this.#ofOthers].map(
      (labels) => new Set(Array.from(labels, (label) => set.labels[set.idOf(label)])),
    );
    const ofRoots = [...roots].sort();
    const areApart = others.size > 0 && !ofRoots.some((label) => others.has(label));
    return { hasRelations: this.exist === true, rootRelations: areApart ? ofRoots : [] };
  }
}
