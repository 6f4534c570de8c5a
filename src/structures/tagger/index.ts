import { parseTemplates } from '../../text/templates';
import { createStructure } from '../structure';
import type { Structure } from '../types';
import { taggerDefinition } from './train';
import type { Tagger, TaggerOptions } from './types';

export type * from './types';

/** A label for each token, from features that templates make of the tokens around it. */
export function tagger<const Label extends string = string>(
  options: TaggerOptions<Label> = {},
): Structure<Tagger<Label>> {
  const structure = createStructure<Tagger<Label>>(taggerDefinition, options);
  if (options.templates !== undefined) parseTemplates(options.templates);
  return structure;
}
