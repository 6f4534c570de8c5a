import { type KnownPunctuation, sortsOf } from '../../text/punctuation';
import { parseTag } from '../../text/schemes/scheme';
import { labelKey } from '../../text/spellings';

type Successors = Map<string | null, Set<string | null>>;

/** `null` stands for a label that is not known. */
const unlessOpen = (label: unknown): string | null => (typeof label === 'string' ? label : null);

const keyOf = (label: string | null): string | null => label && labelKey(label);

/** Sees the training examples, in order to say which punctuation their fields held. */
export class PunctuationSurvey {
  readonly #atInputEdges = new Set<string>();
  /** For each sort of mark, its labels, and for each of those the labels that came next. */
  readonly #sightings = new Map<string, Successors>();

  add(words: readonly string[], labels: readonly unknown[]): void {
    for (let at = 0; at < words.length; at++) {
      for (const sort of sortsOf(words[at])) {
        if (at === 0 || at === words.length - 1) this.#atInputEdges.add(sort);
        const seen: Successors = this.#sightings.get(sort) ?? new Map();
        const label = unlessOpen(labels[at]);
        this.#sightings.set(
          sort,
          seen.set(label, (seen.get(label) ?? new Set<string | null>()).add(unlessOpen(labels[at + 1]))),
        );
      }
    }
  }

  /** Takes the standard tag of each label, and what a model that is being adapted knew. */
  result(labels: readonly string[], tags: readonly string[], known?: KnownPunctuation): KnownPunctuation {
    const roles = new Map(labels.map((label, id) => [keyOf(label), parseTag(tags[id]).role]));
    const continues = (label: string | null): boolean => ['I', 'E'].includes(roles.get(keyOf(label)) ?? '');
    const inFields = new Set(known?.inFields);
    const atEdges = new Set([...(known?.atEdges ?? ''), ...this.#atInputEdges]);
    for (const [sort, seen] of this.#sightings) {
      for (const [label, nexts] of seen) {
        if (roles.get(keyOf(label)) === 'O') continue;
        inFields.add(sort);
        if (![label, ...nexts].every(continues)) atEdges.add(sort);
      }
    }
    return { inFields: [...inFields].sort().join(''), atEdges: [...atEdges].sort().join('') };
  }
}
