import { createStructure } from '../structure';
import type { Structure } from '../types';
import { checkWordTemplates } from './templates';
import { grammarDefinition } from './train';
import type { Grammar, GrammarOptions } from './types';

export type * from './types';

/** A constituency tree over the tokens, from a weighted context-free grammar that is read off the training trees. */
export function grammar<const Label extends string = string>(
  options: GrammarOptions<Label> = {},
): Structure<Grammar<Label>> {
  const structure = createStructure<Grammar<Label>>(grammarDefinition, options);
  if (options.templates !== undefined) checkWordTemplates(options.templates);
  return structure;
}
