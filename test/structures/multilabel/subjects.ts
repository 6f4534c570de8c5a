import { multilabel } from '../../../src/index';
import { labelsOf, type Node, type Subject, valuesOf } from '../../train/conformance/subjects';
import { draws, times } from '../support';

export const subsetsOf = (labels: string[]) =>
  times(2 ** labels.length, (code) => labels.filter((_, id) => (code >> id) & 1));

/** Each label depends on the input and on the label before it. */
export function randomSets(seed: number, count: number, labelCount: number) {
  const { uniform } = draws(seed);
  const value = () => Math.round(32 * uniform() - 16) / 16;
  return times(count, (index) => {
    const input = { a: value(), [uniform() < 0.5 ? 'b' : 'c']: 1, v: [value(), value()] };
    let last = 0;
    const output = labelsOf(labelCount).filter((_, id) => {
      last = Math.sign([input.a, ...input.v][id % 3] + (id % 2 ? 0.6 : -0.6) * last + value() - 0.2);
      return last > 0;
    });
    return { input: input as Node, output, weight: [1, 2, 1, 0.5, 0][index % 5] };
  });
}

/** `pairs` are those that have a weight. */
export function multilabelSubject(
  edges,
  labelCount: number,
  pairs: string[][],
  count = 10,
): Subject<Node, string[]> {
  const labels = labelsOf(labelCount);
  return {
    structure: multilabel({ edges, labels }),
    examples: randomSets(5, count, labelCount),
    costs: { missed: { y0: 2 }, spurious: 0.75 },
    outputs: () => subsetsOf(labels),
    terms: (input, output) => [
      ...output.flatMap((label) =>
        [...valuesOf(input), ['bias', 1] as const].map(([attribute, value]) => ({
          attribute,
          labels: [label],
          value,
        })),
      ),
      ...pairs
        .filter((pair) => pair.every((label) => output.includes(label)))
        .map((pair) => ({ attribute: 'bias', labels: pair.toSorted(), value: 1 })),
    ],
    loss: (truth, guess, price = (_) => 1) =>
      truth.reduce((sum, label) => sum + (guess.includes(label) ? 0 : price(label === 'y0' ? 2 : 1)), 0) +
      price(0.75) * guess.filter((label) => !truth.includes(label)).length,
    termOf: ({ attribute, component, previous, label }) => ({
      attribute: component === undefined ? (attribute ?? 'bias') : `${attribute}#${component}`,
      labels: previous === undefined ? [label] : [previous, label].sort(),
    }),
  };
}

/** The tree of most mutual information, by Kruskal's method. */
export function bestTree(examples: { output: string[]; weight?: number }[], labels: string[]) {
  const chance = (holds) =>
    examples.reduce((sum, { output, weight = 1 }) => sum + weight * Number(holds(output)), 0) /
    examples.reduce((sum, { weight = 1 }) => sum + weight, 0);
  const information = ([u, v]: string[]) =>
    subsetsOf([u, v]).reduce((sum, present) => {
      const [first, second] = [u, v].map(
        (label) => (output) => output.includes(label) === present.includes(label),
      );
      const joint = chance((output) => first(output) && second(output));
      return sum + (joint && joint * Math.log(joint / chance(first) / chance(second)));
    }, 0);
  let groups = new Map(labels.map((label) => [label, label]));
  return allPairs(labels)
    .sort((a, b) => information(b) - information(a))
    .filter((pair) => {
      const [kept, joined] = pair.map((label) => groups.get(label));
      groups = new Map([...groups].map(([label, group]) => [label, group === joined ? kept : group]));
      return kept !== joined;
    });
}

export const allPairs = (labels: string[]) =>
  labels.flatMap((v, id) => labels.slice(0, id).map((u) => [u, v]));
