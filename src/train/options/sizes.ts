import type { Core } from '../../../bindings/core';
import type { Connectivity } from '../../structures/contract';

/** What the defaults depend on. Counts and means are weighted by the examples' weights. */
export interface Sizes extends Connectivity {
  readonly examples: number;
  readonly nodes: number;
  /** The distinct attributes of nodes, and their pairs with a label. */
  readonly attributes: number;
  readonly weights: number;
  /** Means over the sites of nodes: the count of attributes, and ‖x‖². Both are 0 where sites are made on demand. */
  readonly siteAttributes: number;
  readonly siteSquaredNorm: number;
  /** The mean over examples of Σ ‖x‖². */
  readonly exampleSquaredNorm: number;
  /** Of a vector over the parts of all examples, and of one over all weights. */
  readonly partBytes: number;
  readonly weightBytes: number;
  readonly hasOpenLabels: boolean;
}

/** Call once the examples are in the core, as training will see them. */
export function measureSizes(
  core: Core,
  keepsSeenPairs: boolean,
  found: Connectivity & Pick<Sizes, 'hasOpenLabels'>,
): Sizes {
  core.call.measureExamples(keepsSeenPairs);
  const [examples, nodes, sites, entries, squares, attributes, labels, parts, slots] = core.doubles();
  return {
    ...found,
    examples,
    nodes,
    attributes,
    weights: attributes * labels,
    siteAttributes: sites && entries / sites,
    siteSquaredNorm: sites && squares / sites,
    exampleSquaredNorm: squares / examples,
    partBytes: 4 * parts,
    weightBytes: 4 * slots,
  };
}
