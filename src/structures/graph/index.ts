import { createStructure } from '../structure';
import type { Structure } from '../types';
import { checkInference } from './predict';
import { graphDefinition } from './train';
import type { Graph, GraphOptions } from './types';

export { type GridOptions, grid } from './grid';
export type * from './types';

/** A label for each node of a graph, where the labels at the two ends of an edge bear on each other. */
export function graph<const Label extends string = string>(
  options: GraphOptions<Label> = {},
): Structure<Graph<Label>> {
  const structure = createStructure<Graph<Label>>(graphDefinition, options);
  checkInference(structure.options);
  return structure;
}
