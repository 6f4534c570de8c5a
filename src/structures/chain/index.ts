import { createStructure } from '../structure';
import type { Structure } from '../types';
import { chainDefinition } from './train';
import type { Chain, ChainOptions } from './types';

export type * from './types';

/** A label for each position of a sequence, from features of your own. */
export function chain<const Label extends string = string>(
  options: ChainOptions<Label> = {},
): Structure<Chain<Label>> {
  return createStructure(chainDefinition, options);
}
