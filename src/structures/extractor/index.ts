import { parseTemplates } from '../../text/templates';
import { createStructure } from '../structure';
import type { Structure } from '../types';
import { extractorDefinition } from './train';
import type { Extractor, ExtractorOptions } from './types';

export type * from './types';

/** Labelled spans of a string, in UTF-16 offsets: a tagger that does its own tokenizing. */
export function extractor<const Label extends string = string>(
  options: ExtractorOptions<Label> = {},
): Structure<Extractor<Label>> {
  const structure = createStructure<Extractor<Label>>(extractorDefinition, options);
  if (options.templates !== undefined) parseTemplates(options.templates);
  return structure;
}
