import { type KnownPunctuation, sortsOf } from '../../text/punctuation';
import { parseTag } from '../../text/schemes/scheme';
import { labelKey } from '../../text/spellings';

/** A sort of mark, with its label and the next. `null` stands for a label that is not known. */
type Sighting = readonly [sort: string, label: string | null, next: string | null];

const keyOf = (label: unknown): string | null => (typeof label === 'string' ? labelKey(label) : null);

/** Sees the training examples, in order to say which punctuation their fields held. */
export class PunctuationSurvey {
  readonly #atInputEdges = new Set<string>();
  /** As JSON, so that each is there once. */
  readonly #sightings = new Set<string>();

  add(words: readonly string[], labels: readonly unknown[]): void {
    for (let at = 0; at < words.length; at++) {
      for (const sort of sortsOf(words[at])) {
        if (at === 0 || at === words.length - 1) this.#atInputEdges.add(sort);
        this.#sightings.add(JSON.stringify([sort, keyOf(labels[at]), keyOf(labels[at + 1])]));
      }
    }
  }

  /** Takes the standard tag of each label, and what a model that is being adapted knew. */
  result(labels: readonly string[], tags: readonly string[], known?: KnownPunctuation): KnownPunctuation {
    const roles = new Map(labels.map((label, id) => [keyOf(label), parseTag(tags[id]).role]));
    const continues = (label: string | null): boolean => ['I', 'E'].includes(roles.get(label) ?? '');
    const inFields = new Set(known?.inFields);
    const atEdges = new Set([...(known?.atEdges ?? ''), ...this.#atInputEdges]);
    for (const sighting of this.#sightings) {
      const [sort, label, next]: Sighting = JSON.parse(sighting);
      if (roles.get(label) === 'O') continue;
      inFields.add(sort);
      if (!continues(label) || !continues(next)) atEdges.add(sort);
    }
    return { inFields: [...inFields].sort().join(''), atEdges: [...atEdges].sort().join('') };
  }
}
