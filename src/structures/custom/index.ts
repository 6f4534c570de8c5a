import { checkOptions } from '../../base/option-specs';
import { createStructure } from '../structure';
import type { Structure } from '../types';
import { requireAll } from './predict';
import { customDefinition } from './train';
import type { Custom, CustomOptions } from './types';

export type * from './types';

/** Outputs of any kind, from joint features, a loss and an argmax of your own. */
export function custom<Input, Output>(
  options: CustomOptions<Input, Output>,
): Structure<Custom<Input, Output>> {
  return createStructure(customDefinition, requireAll(checkOptions(options, customDefinition.options)));
}
