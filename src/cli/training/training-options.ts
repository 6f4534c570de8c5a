import type { OptionSpec, OptionSpecs } from '../../base/option-specs';
import { laplacianOptions } from '../../structures/laplacian/fitting/options';
import { trainingOptions } from '../../train/options/options';

function merge(usual: OptionSpec | undefined, own: OptionSpec): OptionSpec {
  if (usual === undefined) return own;
  if (usual.help === own.help) return usual;
  const help = `${usual.help}; for laplacian: ${own.help}`;
  const areChoices = usual.type === 'choice' && own.type === 'choice';
  return areChoices ? { ...usual, help, choices: [...usual.choices, ...own.choices] } : { ...usual, help };
}

/** The training options of every kind, one for a shared name. The CLI makes its flags from these. */
export const allTrainingOptions: OptionSpecs = {
  ...trainingOptions,
  ...Object.fromEntries(
    Object.entries(laplacianOptions).map(([name, own]) => [name, merge(trainingOptions[name], own)]),
  ),
};
