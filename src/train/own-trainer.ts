// Drives the learners that a kind brings with it.

import { type Run, withRun } from '../base/executor';
import { checkOptions, requireOptions } from '../base/option-specs';
import { Pacer } from '../base/pacer';
import type { RunSettings } from '../base/training';
import type { ModelFile } from '../model/file/container';
import type { OwnTrainer } from '../structures/contract';
import type { CheckedStructure } from '../structures/structure';
import { Monitor } from './loop/monitor';
import type { Hooks } from './options/options';
import { checkHooks, checkNames } from './options/settings';

export function resolveOwnOptions(
  structure: CheckedStructure,
  trainer: OwnTrainer,
  options: unknown,
): { settings: RunSettings; hooks: Hooks } {
  requireOptions(options);
  const { validation, onProgress, signal, executor, ...data } = options;
  checkNames(structure, data, Object.keys(trainer.options));
  const given = checkOptions(data, trainer.options) as unknown as RunSettings;
  const settings = trainer.resolve(given, executor !== undefined);
  return { settings, hooks: checkHooks(structure, options) };
}

export function learnOwn(
  structure: CheckedStructure,
  trainer: OwnTrainer,
  examples: unknown,
  options: unknown,
): Promise<ModelFile> {
  const { settings, hooks } = resolveOwnOptions(structure, trainer, options);
  const { executor, signal } = hooks;
  async function drive(run?: Run): Promise<ModelFile> {
    const pacer = new Pacer(signal);
    const monitor = await Monitor.start(hooks, pacer);
    for await (const pass of trainer.passes(structure.options, examples, settings, pacer, run)) {
      const file = { header: { structure, ...pass }, sections: [] };
      const answer = await monitor.afterPass(pass.report, () => file);
      signal?.throwIfAborted();
      if (pass.report.stop !== 'stopped' || answer === 'stop')
        return (settings.keepBest && monitor.best) || file;
    }
    throw new Error('the passes ended without a last one');
  }
  return executor ? withRun(executor, signal, drive) : drive();
}
