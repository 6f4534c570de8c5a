import type { OptionSpec } from '../../base/option-specs';
import { definitions } from '../../structures/kinds';
import { trainingOptions } from '../../train/options/specs';

function merge(usual: OptionSpec | undefined, own: OptionSpec, kind: string): OptionSpec {
  if (usual === undefined) return own;
  if (usual.help === own.help) return usual;
  const help = `${usual.help}; for ${kind}: ${own.help}`;
  const areChoices = usual.type === 'choice' && own.type === 'choice';
  return areChoices ? { ...usual, help, choices: [...usual.choices, ...own.choices] } : { ...usual, help };
}

/** The training options of every kind, one for a shared name. The CLI makes its flags from these. */
export const allTrainingOptions: Record<string, OptionSpec> = { ...trainingOptions };
for (const { kind, trainer } of Object.values(definitions))
  for (const [name, own] of Object.entries(trainer?.options ?? {}))
    allTrainingOptions[name] = merge(allTrainingOptions[name], own, kind);
