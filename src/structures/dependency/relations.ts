import { InputError } from '../../../bindings/errors';
import type { Schema } from '../definition';
import { LabelSet } from '../labels';
import { type Details, detailsOf, MAX_RELATIONS, NO_RELATION } from './details';

/** The relations of a model, and what training sees of them. */
export class Relations {
  readonly set: LabelSet;
  /** `undefined` until the first sentence has shown it. */
  exist: boolean | undefined;
  readonly #ofRoots = new Set<string>();
  readonly #ofOthers = new Set<string>();

  constructor(declared: readonly string[] | undefined, schema: Schema | null) {
    this.set = new LabelSet(schema?.labels ?? declared ?? [], declared !== undefined, MAX_RELATIONS);
    this.exist = schema ? detailsOf(schema).hasRelations : declared && true;
    if (schema === null) return;
    const { rootRelations } = detailsOf(schema);
    for (const label of schema.labels) {
      // An old model without the rule must not gain it.
      if (rootRelations.length === 0 || rootRelations.includes(label)) this.#ofRoots.add(label);
      if (!rootRelations.includes(label)) this.#ofOthers.add(label);
    }
  }

  /** Checks the relations of a true tree, and returns one for each word. */
  add(heads: readonly number[], labels: readonly string[] | undefined): readonly string[] {
    if (heads.length === 0) return [];
    this.exist ??= labels !== undefined;
    if (this.exist !== (labels !== undefined)) {
      throw new InputError(
        this.exist
          ? 'the output has no labels, but the model has relations'
          : 'the output has labels, but training began without; give them for every sentence or for none',
      );
    }
    const relations = labels ?? heads.map(() => NO_RELATION);
    for (const [position, label] of relations.entries()) {
      this.set.idOf(label, position);
      (heads[position] === 0 ? this.#ofRoots : this.#ofOthers).add(label);
    }
    return relations;
  }

  details(): Pick<Details, 'hasRelations' | 'rootRelations'> {
    const ofRoots = [...this.#ofRoots].sort();
    const areApart = this.#ofOthers.size > 0 && !ofRoots.some((label) => this.#ofOthers.has(label));
    return { hasRelations: this.exist === true, rootRelations: areApart ? ofRoots : [] };
  }
}
