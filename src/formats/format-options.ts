import { optionError } from '../../bindings/errors';
import { checkOptions, type OptionSpec, type OptionSpecs } from '../structures/option-specs';
import type { FormatOptions } from './types';

export const fileOption: OptionSpec = { type: 'text', help: 'the name that error messages give the text' };

export const labelColumnOption: OptionSpec = {
  type: 'text',
  help: "the column that holds the labels (default: the model's, or else upos in conllu and the last in a table)",
};

export const partialOption: OptionSpec = {
  type: 'boolean',
  help: 'read outputs that are known only in part',
};

/** How a program says which kind of table it wants. */
const tableOptions: OptionSpecs = {
  structure: { type: 'choice', choices: ['multiclass', 'multilabel'], help: 'what the examples are for' },
  multilabel: { type: 'boolean', help: 'whether outputs are sets of labels' },
};

/** Checks the options of a reader of labels or sets of them, and gives `structure` and `multilabel` one meaning. */
export function checkTableOptions(options: unknown, own: OptionSpecs = {}): FormatOptions {
  const checked: FormatOptions & { multilabel?: boolean } = checkOptions(options, {
    file: fileOption,
    ...own,
    ...tableOptions,
  });
  const { structure, multilabel } = checked;
  if (structure === undefined) return checked;
  if (multilabel === (structure === 'multiclass'))
    throw optionError(`structure: '${structure}' contradicts multilabel: ${multilabel}`);
  return { ...checked, multilabel: structure === 'multilabel' };
}
