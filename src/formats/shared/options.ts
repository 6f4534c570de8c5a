import { optionError } from '../../../bindings/errors';
import { checkOptions, type OptionSpec, type OptionSpecs } from '../../base/option-specs';
import type { FormatOptions } from '../format';

const fileOption: OptionSpec = { type: 'text', help: 'the name that error messages give the text' };

export const labelColumnOption: OptionSpec = {
  type: 'text',
  help: "the column that holds the labels (default: the model's, or else upos in conllu and the last in a table)",
};

export const partialOptions: OptionSpecs = {
  partial: { type: 'boolean', help: 'read outputs that are known only in part' },
};

export const checkReadOptions = (options: unknown, own: OptionSpecs = {}): FormatOptions =>
  checkOptions(options, { file: fileOption, ...own });

/** How a program says which kind of table it wants. */
const tableOptions: OptionSpecs = {
  structure: { type: 'choice', choices: ['multiclass', 'multilabel'], help: 'what the examples are for' },
  multilabel: { type: 'boolean', help: 'whether outputs are sets of labels' },
};

/** Checks the options of a reader of labels or sets of them, and turns `multilabel` into a `structure`. */
export function checkTableOptions(options: unknown, own: OptionSpecs): FormatOptions {
  const { multilabel, ...checked } = checkOptions(options, { file: fileOption, ...own, ...tableOptions });
  if (multilabel === undefined) return checked;
  const structure = multilabel ? 'multilabel' : 'multiclass';
  if ((checked.structure ?? structure) === structure) return { ...checked, structure };
  throw optionError(`structure: '${checked.structure}' contradicts multilabel: ${multilabel}`);
}
