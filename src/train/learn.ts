// One run of a discrete learner, from options and examples to a model file.

import { Core } from '../../bindings/core';
import { collect } from '../base/examples';
import { withRun } from '../base/executor';
import { checkOptions } from '../base/option-specs';
import { Pacer } from '../base/pacer';
import type { ModelFile } from '../model/file/container';
import type { Report } from '../model/types';
import type { Groundwork } from '../structures/contract';
import { type CheckedStructure, definitions } from '../structures/kinds';
import type { Task } from '../structures/types';
import { Checkpointer, readCheckpoint, type SavedRun } from './checkpoint/checkpointer';
import { DigestingCore } from './checkpoint/fingerprint';
import { BatchedEngine } from './loop/batched-engine';
import { Engine } from './loop/engine';
import { Passes } from './loop/passes';
import { Rounds } from './loop/rounds';
import { batchingOf } from './loop/shards';
import { snapshot } from './loop/snapshot';
import { Validation } from './loop/validation';
import { adaptStructure } from './options/adapt';
import { trainingOptions } from './options/options';
import { type Hooks, resolveOptions, type Settings } from './options/settings';
import type { Examples } from './problem/examples';
import { type Problem, poseProblem } from './problem/problem';
import { setUpTraining } from './problem/set-up';

/** What a run has before it sees a training example. */
interface Occasion {
  readonly structure: CheckedStructure;
  readonly hooks: Hooks;
  readonly pacer: Pacer;
  readonly validation: Validation | undefined;
  readonly saved: SavedRun | undefined;
  /** By `performance.now()`. */
  readonly start: number;
}

/** Trains the model that a structure builds on, if it has one. The examples are then read twice, so they are kept. */
async function layGroundwork(
  { kind, options }: CheckedStructure,
  source: Examples<Task>,
  { seed, partial }: Settings,
  signal: AbortSignal | undefined,
): Promise<{ examples: Examples<Task>; groundwork?: Groundwork }> {
  const first = definitions[kind].groundwork?.(options);
  if (first === undefined) return { examples: source };
  const examples = await collect(source, 'examples', new Pacer(signal));
  const training = { ...first.training, seed, partial, signal };
  const { header, sections } = await learn({ kind, options: first.options }, examples, training, true);
  return { examples, groundwork: { schema: header.schema, sections } };
}

/** Drives an engine that is set up, with its weights in the problem's core, to the end. */
async function solve(occasion: Occasion, problem: Problem, engine: Engine): Promise<ModelFile> {
  const { structure, hooks, pacer, validation, saved, start } = occasion;
  const { core, schema, settings, census } = problem;
  const { adapt, checkpoint, onProgress, signal } = hooks;
  const training = { ...checkOptions(settings, trainingOptions), ...(adapt && { adapted: true }) };
  const fileWith = (report: Report): ModelFile =>
    snapshot(core, { structure, schema, training, report }, settings);
  function afterPass(soFar: Report): unknown {
    const { passes: pass, primal, dual, gap, rounds: round } = soFar;
    const held = validation && { validation: validation.score(fileWith(soFar)) };
    const seconds = (performance.now() - start) / 1000;
    return onProgress?.({ pass, seconds, primal, dual, gap, ...(round !== undefined && { round }), ...held });
  }
  const judge = settings.keepBest ? validation : undefined;
  const keeper =
    checkpoint &&
    new Checkpointer(
      checkpoint,
      (core as DigestingCore).fingerprint(structure, schema, settings),
      engine,
      judge,
    );
  const passes = new Passes(engine, settings, afterPass, keeper);
  const perLabel = definitions[structure.kind].latent?.includes('hiddenStates')
    ? (settings.hiddenStates ?? 1)
    : 0;
  const report = await (census === undefined
    ? passes.run(settings, saved && (await keeper?.resume(saved)))
    : new Rounds(core, settings, passes, pacer).run(census, perLabel, adapt !== undefined));
  signal?.throwIfAborted();
  const best = judge?.best;
  // With costs, accuracy is not what was asked for.
  const isJudged = census === undefined && settings.costs === undefined;
  const verdict = isJudged && !core.call.isInformative() && { uninformative: true as const };
  const file =
    best && best.header.report?.passes !== report.passes ? best : fileWith({ ...report, ...verdict });
  return validation?.calibrate(file) ?? file;
}

export async function learn(
  checked: CheckedStructure,
  source: Examples<Task>,
  options: unknown,
  isGroundwork = false,
): Promise<ModelFile> {
  const start = performance.now();
  const { settings: wanted, hooks } = resolveOptions(checked, options);
  const { adapt, checkpoint, executor, signal } = hooks;
  const { structure, schema: known } = adapt
    ? adaptStructure(checked, adapt)
    : { structure: checked, schema: null };
  signal?.throwIfAborted();
  const pacer = new Pacer(signal);
  const saved = checkpoint && (await readCheckpoint(checkpoint));
  const validation =
    hooks.validation === undefined ? undefined : await Validation.read(hooks.validation, pacer);
  const occasion = { structure, hooks, pacer, validation, saved, start };
  const { examples, groundwork } = adapt
    ? { examples: source }
    : await layGroundwork(structure, source, wanted, signal);
  const core = checkpoint ? new DigestingCore() : new Core();
  const declared = checked.options.labels;
  const question = {
    ...{ structure, examples, known, isGroundwork, settings: wanted },
    ...{ given: options as object, extras: { groundwork, declared } },
  };

  const stopRecording = executor && batchingOf(structure, wanted) && core.record();
  const posed = await poseProblem(core, question, pacer);
  const recording = stopRecording?.();
  const batching = recording && batchingOf(structure, wanted, posed.codec);
  if (batching) core.call.batchInference(batching === 'all');
  const settings = setUpTraining(core, posed.settings, adapt);
  const problem = { ...posed, settings };
  if (!executor || !batching) return solve(occasion, problem, new Engine(problem, pacer));
  return withRun(executor, signal, (run) =>
    solve(occasion, problem, new BatchedEngine(problem, pacer, run, recording)),
  );
}
