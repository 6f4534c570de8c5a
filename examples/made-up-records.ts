// Two lists of made-up people, the second a careless copy of most of the first, and candidates for linking them.
import { uniformFrom } from './seeded';

export interface Person {
  id: number;
  given: string;
  family: string;
  year: number;
  town: number;
}

export type Candidate = [left: number, right: number, features: object];

export interface Linkage {
  input: { pairs: Candidate[] };
  output: [left: number, right: number][];
}

const SYLLABLES = 'ka lo mi ra ten vo shi bel nu dar fe gis'.split(' ');
const CANDIDATES = 10;

/** The share of places at which two names have the same letter. */
function likeness(a: string, b: string): number {
  let same = 0;
  for (let i = 0; i < a.length; i++) if (a[i] === b[i]) same++;
  return same / Math.max(a.length, b.length);
}

const compare = (a: Person, b: Person): object => ({
  given: likeness(a.given, b.given),
  family: likeness(a.family, b.family),
  sameGiven: a.given === b.given,
  sameFamily: a.family === b.family,
  sameTown: a.town === b.town,
  yearsApart: String(Math.min(3, Math.abs(a.year - b.year))),
});

/**
 * `size` people on each side, a multiple of 10, with 10 candidates for each on the left. Under `'blocks'` those are
 * the people of the same block of ten; under `'scattered'` they come from anywhere, which ties all into one component.
 */
export function madeUpLinkage(size: number, layout: 'blocks' | 'scattered', seed: number): Linkage {
  const uniform = uniformFrom(seed);
  const below = (n: number): number => Math.floor(uniform() * n);
  const name = (length: number): string =>
    Array.from({ length }, () => SYLLABLES[below(SYLLABLES.length)]).join('');
  const person = (id: number): Person => ({
    id,
    given: name(2),
    family: name(2),
    year: 1960 + below(30),
    town: below(20),
  });
  const mistype = (text: string): string => {
    const at = below(text.length);
    return (
      [name(2), text.slice(0, at) + text.slice(at + 1), `${text.slice(0, at)}e${text.slice(at + 1)}`][
        below(8)
      ] ?? text
    );
  };
  const copy = ({ id, given, family, year, town }: Person): Person => ({
    id,
    given: mistype(given),
    family: mistype(family),
    year: below(4) === 0 ? year + below(7) - 3 : year,
    town: below(3) === 0 ? below(20) : town,
  });

  const left = Array.from({ length: size }, (_, id) => person(id));
  const isKept = left.map(() => below(5) > 0);
  const right = left.map((each) => (isKept[each.id] ? copy(each) : person(each.id)));
  const pairs = left.flatMap((each) => {
    const others = new Set([each.id]);
    const [first, range] = layout === 'blocks' ? [each.id - (each.id % CANDIDATES), CANDIDATES] : [0, size];
    while (others.size < CANDIDATES) others.add(first + below(range));
    // In order of id, so that a candidate's position says nothing.
    return [...others].sort((a, b) => a - b).map((id): Candidate => [each.id, id, compare(each, right[id])]);
  });
  return { input: { pairs }, output: left.filter(({ id }) => isKept[id]).map(({ id }) => [id, id]) };
}
