import { allTrees } from '../../inference/all-trees';
import { draws, times } from '../support';

/** A sentence from `word/TAG/head/relation` items. */
export function parsed(text: string) {
  const items = text.split(' ').map((item) => item.split('/'));
  return {
    input: items.map((item) => item.slice(0, 2)),
    output: { heads: items.map((item) => Number(item[2])), labels: items.map((item) => item[3]) },
  };
}

export const treebank = [
  'The/DET/2/det dog/NOUN/3/nsubj barks/VERB/0/root',
  'A/DET/2/det cat/NOUN/3/nsubj sees/VERB/0/root the/DET/5/det dog/NOUN/3/obj',
  'Birds/NOUN/2/nsubj eat/VERB/0/root seeds/NOUN/2/obj',
  'Feed/VERB/0/root the/DET/3/det cat/NOUN/1/obj',
  'Dogs/NOUN/2/nsubj sleep/VERB/0/root',
].map(parsed);

export const withoutLabels = (examples) =>
  examples.map((example) => ({ ...example, output: { heads: example.output.heads } }));

export function allOutputs(length: number, labels?: readonly string[], projective = false) {
  const trees = allTrees(length, projective);
  if (!labels) return trees.map((heads) => ({ heads }));
  const size = labels.length;
  const lists = times(size ** length, (code) =>
    times(length, (i) => labels[Math.floor(code / size ** i) % size]),
  );
  return trees.flatMap((heads) => lists.map((list) => ({ heads, labels: list })));
}

/** Random trees over three words, which no weights fit well. */
export function randomTrees(seed: number, lengths: number[], labels?: string[], projective = false) {
  const { pick } = draws(seed);
  return lengths.map((length) => ({
    input: times(length, () => pick(['a', 'b', 'c'])),
    output: {
      heads: pick(allTrees(length, projective)),
      ...(labels && { labels: times(length, () => pick(labels)) }),
    },
  }));
}
