import type { OptionSpec } from '../structures/option-specs';

export const fileOption: OptionSpec = { type: 'text', help: 'the name that error messages give the text' };

export const labelColumnOption: OptionSpec = {
  type: 'text',
  help: "the column that holds the labels (default: the model's, or else upos in conllu and the last in a table)",
};
