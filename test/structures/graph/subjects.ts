// Small graphs, with an account of their outputs, features and loss that shares nothing with the package.

import { graph } from '../../../src/index';
import { keyOf, sum } from '../../train/conformance/objective';
import { chainSubject, randomChains, valuesOf } from '../../train/conformance/subjects';
import { allSequences, draws, times } from '../support';

export const cycle = (n) => times(n, (i) => [i, (i + 1) % n]);
export const complete = (n) => times(n, (u) => times(u, (v) => ((u + v) % 3 ? [u, v] : [v, u]))).flat();

export function graphSubject({ costs, ...options }, examples) {
  const { labels, directed, associative, bias = true } = options;
  const alone = chainSubject({ labels, costs, bias }, [{ input: [{}], output: [] }]);
  const edgeTerms = ([u, v, features], output) => {
    if (u === v || (associative && output[u] !== output[v])) return [];
    const pair = directed ? [output[u], output[v]] : [output[u], output[v]].sort();
    const values = [...valuesOf(features ?? {}), ...(bias || !features ? [['bias', 1]] : [])];
    return values.map(([attribute, value]) => ({
      attribute,
      labels: pair,
      value,
      isNonNegative: associative,
    }));
  };
  return {
    structure: graph(options),
    examples,
    costs,
    outputs: ({ nodes }) => allSequences(labels, nodes.length),
    terms: ({ nodes, edges }, output) => [
      ...nodes.flatMap((node, i) => alone.terms([node], [output[i]])),
      ...edges.flatMap((edge) => edgeTerms(edge, output)),
    ],
    loss: alone.loss,
    termOf: ({ attribute, component, previous, label }) => ({
      attribute: component === undefined ? (attribute ?? 'bias') : `${attribute}#${component}`,
      labels: previous === undefined ? [label] : [previous, label],
    }),
  };
}

/** A graph for each list of edges. With `edgeFeatures`, edges get named values and a dense vector, none negative. */
export function randomGraphs({ seed, labels, shapes, edgeFeatures = false }) {
  const { below } = draws(seed + 100);
  const lengths = shapes.map((edges) => 1 + Math.max(0, ...edges.flat()));
  const features = () => ({ ...(below(2) && { e: 1 + below(2) }), d: [below(3) / 2] });
  return randomChains({ seed, labels, lengths, attributes: ['a', 'b'] }).map((example, i) => ({
    ...example,
    input: {
      nodes: example.input,
      edges: shapes[i].map((ends) => (edgeFeatures ? [...ends, features()] : ends)),
    },
  }));
}

/** Every output with its score under the model's listed weights, best first. */
export function ranked(model, subject, input) {
  const weights = new Map(Array.from(model.weights(), (each) => [keyOf(subject.termOf(each)), each.weight]));
  const parts = new Map();
  /** The score of a node alone or of an edge alone, worked out once for each labelling of it. */
  const scoreOf = (key, part, output) => {
    if (!parts.has(key))
      parts.set(
        key,
        sum(subject.terms(part, output).map((term) => term.value * (weights.get(keyOf(term)) ?? 0))),
      );
    return parts.get(key);
  };
  const total = (output) =>
    sum(
      input.nodes.map((node, i) => scoreOf(`${i} ${output[i]}`, { nodes: [node], edges: [] }, [output[i]])),
    ) +
    sum(
      input.edges.map((edge, i) =>
        scoreOf(`${i} ${output[edge[0]]} ${output[edge[1]]}`, { nodes: [], edges: [edge] }, output),
      ),
    );
  return subject
    .outputs(input)
    .map((output) => ({ output, score: total(output) }))
    .sort((a, b) => b.score - a.score);
}
