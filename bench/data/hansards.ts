// English and French proceedings of the Canadian parliament, with the word links of Och and Ney (2000).
import { readText } from './sets';

export interface SentencePair {
  english: string[];
  french: string[];
}

export interface AlignedPair extends SentencePair {
  /** Positions count from 0. A link that the annotators marked as only possible is `'optional'`. */
  links: ([english: number, french: number] | [english: number, french: number, 'optional'])[];
}

const fieldsOf = (text: string): string[][] =>
  text
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => line.trim().toLowerCase().split(/\s+/));

/** In lower case. */
export function sentencePairs(part: 'dev' | 'test' | 'unaligned'): SentencePair[] {
  const french = fieldsOf(readText('hansards', `${part}.f.gz`));
  return fieldsOf(readText('hansards', `${part}.e.gz`)).map((english, i) => ({ english, french: french[i] }));
}

export function alignedPairs(part: 'dev' | 'test'): AlignedPair[] {
  const pairs = sentencePairs(part).map((pair): AlignedPair => ({ ...pair, links: [] }));
  for (const [sentence, english, french, kind] of fieldsOf(readText('hansards', `${part}.wa.gz`))) {
    const [i, j] = [Number(english) - 1, Number(french) - 1];
    pairs[Number(sentence) - 1].links.push(kind === 's' ? [i, j] : [i, j, 'optional']);
  }
  return pairs;
}
