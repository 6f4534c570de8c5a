import { createStructure } from '../structure';
import type { Structure } from '../types';
import { multilabelDefinition } from './train';
import type { Multilabel, MultilabelOptions } from './types';

export type * from './types';

/** Any number of labels for each input, none included. The loss counts the labels that are missed or spurious. */
export function multilabel<const Label extends string = string>(
  options: MultilabelOptions<Label> = {},
): Structure<Multilabel<Label>> {
  return createStructure(multilabelDefinition, options);
}
