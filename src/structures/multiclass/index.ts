import { createStructure } from '../structure';
import type { Structure } from '../types';
import { multiclassDefinition } from './train';
import type { Multiclass, MulticlassOptions } from './types';

export type * from './types';

/** One label for each input. The default is a smoothed SVM, and the learner `'crf'` makes it logistic regression. */
export function multiclass<const Label extends string = string>(
  options: MulticlassOptions<Label> = {},
): Structure<Multiclass<Label>> {
  return createStructure(multiclassDefinition, options);
}
