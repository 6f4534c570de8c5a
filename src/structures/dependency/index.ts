import { createStructure } from '../structure';
import type { Structure } from '../types';
import { dependencyTreeDefinition } from './train';
import type { DependencyTree, DependencyTreeOptions } from './types';

export type * from './types';

/** A head for each word, and its relation if the examples have those. Exactly one word hangs from the root. */
export function dependencyTree<const Label extends string = string, const Order extends 1 | 2 = 1>(
  options: DependencyTreeOptions<Label, Order> = {},
): Structure<DependencyTree<Label, Order>> {
  return createStructure(dependencyTreeDefinition, options);
}
