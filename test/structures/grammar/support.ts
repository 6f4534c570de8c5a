// An account of trees, their rules and their features that shares no code with the package.
import type { Tree } from '../../../src/index';

/** From brackets such as `(S (NP dogs) bark)`. */
export function treeOf(text: string): Tree {
  const tokens = text.match(/[()]|[^()\s]+/g);
  const read = () => {
    const token = tokens.shift();
    if (token !== '(') return token;
    const node = { label: tokens.shift(), children: [] };
    while (tokens[0] !== ')') node.children.push(read());
    tokens.shift();
    return node;
  };
  return read();
}

export const show = (node) =>
  typeof node === 'string' ? node : `(${node.label} ${node.children.map(show).join(' ')})`;
export const wordsOf = (node): string[] =>
  typeof node === 'string' ? [node] : node.children.flatMap(wordsOf);
export const exampleOf = (text: string) => ({ input: wordsOf(treeOf(text)), output: treeOf(text) });

const taggedWords = (node) =>
  typeof node.children[0] === 'string'
    ? [[node.children[0], node.label]]
    : node.children.flatMap(taggedWords);
export const taggedExampleOf = (text: string) => ({ input: taggedWords(treeOf(text)), output: treeOf(text) });

/** A label that is repeated over one span is `X (2)` the second time. */
export function analyse(tree: Tree) {
  const [rules, brackets, splits] = [[], [], []];
  const topOf = (node) => node.label ?? '<word>';
  const visit = (node, start, prefix) => {
    const end = start + wordsOf(node).length;
    const stack = [];
    let lowest = node;
    for (; lowest.children?.length === 1; lowest = lowest.children[0]) stack.push(lowest.label);
    stack.push(topOf(lowest));
    rules.push(`${prefix}[${stack.join(' ')}]`);
    for (const [i, label] of stack.entries()) {
      const times = stack.slice(i).filter((other) => other === label).length;
      if (label !== '<word>') brackets.push({ start, end, label: times > 1 ? `${label} (${times})` : label });
    }
    let position = start;
    for (const [i, child] of lowest.children?.entries() ?? []) {
      const { label, children } = lowest;
      const parent = i === children.length - 1 ? label : `${label}…`;
      if (i > 0) rules.push(`${parent} → ${i === 1 ? topOf(children[0]) : `${label}…`} ${topOf(child)}`);
      if (i > 0) splits.push({ position, label });
      visit(child, position, '');
      position += wordsOf(child).length;
    }
  };
  visit(tree, 0, 'root ');
  return { rules, brackets, splits };
}

/** Every tree over the words whose rules all occur in the treebank. */
export function allTrees(words: string[], treebank: Tree[]): Tree[] {
  const known = new Set(treebank.flatMap((tree) => analyse(tree).rules));
  const sequences = (part) =>
    part.flatMap((_, i) => {
      const firsts = nodes(part.slice(0, i + 1), '[');
      if (i + 1 === part.length) return firsts.map((first) => [first]);
      return sequences(part.slice(i + 1)).flatMap((rest) => firsts.map((first) => [first, ...rest]));
    });
  const nodes = (part, opening) => {
    const lists = part
      .slice(1)
      .flatMap((_, i) =>
        nodes(part.slice(0, i + 1), '[').flatMap((first) =>
          sequences(part.slice(i + 1)).map((rest) => [first, ...rest]),
        ),
      );
    const stacks = [...known].filter((rule) => rule.startsWith(opening));
    return stacks.flatMap((stack) => {
      const [lowest, ...above] = stack.slice(opening.length, -1).split(' ').reverse();
      const phrases = lists
        .map((children) => ({ label: lowest, children }))
        .filter((phrase) =>
          analyse(phrase)
            .rules.slice(1)
            .every((rule) => known.has(rule)),
        );
      const bottoms = lowest === '<word>' ? part.filter(() => part.length === 1) : phrases;
      return bottoms.map((bottom) => above.reduce((child, label) => ({ label, children: [child] }), bottom));
    });
  };
  return nodes(words, 'root [');
}

export const TANGLED = [
  '(X a b)',
  '(X (Y a) (X b a))',
  '(Y (X (X a b)) b)',
  '(X a (Y b) a)',
  '(Y (X b))',
  '(X (X b b) a)',
  '(X a (Y b))',
].map(exampleOf);

export const TAGGED = [
  '(S (NP (DT the) (NN dog)) (VP (VBD ran)) (. .))',
  '(S (NP (DT a) (JJ big) (NN cat)) (VP (VBD saw) (NP (DT the) (NN dog))) (. .))',
  '(S (NP (NN rain)) (VP (VBD fell) (PP (IN on) (NP (DT the) (NN cat)))) (. .))',
  '(S (VP (VB look) (PRT (RP up))))',
].map(taggedExampleOf);
