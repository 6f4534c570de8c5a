// One run of a discrete learner, from options and examples to a model file.

import { Core } from '../../bindings/core';
import { TrainedModel } from '../analysis/model';
import { checkIterable, collect } from '../base/examples';
import { whileReading, withRun } from '../base/executor';
import { checkOptions } from '../base/option-specs';
import { Pacer } from '../base/pacer';
import type { Report } from '../base/training';
import type { ModelFile } from '../model/file/container';
import type { Options, Pretrained, RoughModel } from '../structures/contract';
import { type CheckedStructure, structureOf, withoutData } from '../structures/structure';
import type { Example, Task } from '../structures/types';
import { Checkpointer, readCheckpoint } from './checkpoint/checkpointer';
import { DigestingCore } from './checkpoint/fingerprint';
import { crossFit } from './cross-fit';
import { BatchedEngine, batchingOf } from './loop/batched-engine';
import { Clustering } from './loop/clustering';
import { Engine } from './loop/engine';
import { Monitor } from './loop/monitor';
import { Passes } from './loop/passes';
import { Rounds } from './loop/rounds';
import { snapshot } from './loop/snapshot';
import { adaptStructure } from './options/adapt';
import type { Settings, TrainOptions } from './options/options';
import { resolveOptions } from './options/settings';
import { trainingOptions } from './options/specs';
import type { Examples } from './problem/examples';
import { keepAll } from './problem/keep-all';
import type { Supervision } from './problem/latent';
import { type Problem, poseProblem } from './problem/problem';
import { setUpTraining } from './problem/set-up';

/** Trains the model that a structure builds on, if it has one. The examples are then read twice, so they are kept. */
async function pretrain(
  { definition, options }: CheckedStructure,
  source: Examples<Task>,
  { seed, partial }: Settings,
  signal: AbortSignal | undefined,
): Promise<{ examples: Examples<Task>; pretrained?: Pretrained }> {
  const first = definition.pretraining?.(options);
  if (first === undefined) return { examples: source };
  const examples = await collect(source, 'examples', new Pacer(signal));
  const training = { ...first.training, seed, partial, signal };
  const { header, sections } = await learn(
    structureOf(definition, first.options),
    examples,
    training,
    'pretrained',
  );
  return { examples, pretrained: { schema: header.schema, sections } };
}

/** Scores of the hinge have margins of 1, and at this temperature are roughly log probabilities. */
const ROUGH_TEMPERATURE = 0.25;
/** The models that only calibrate stop at this gap. */
const ROUGH_GAP = 0.5;

/** Lets a structure settle what the examples leave open. */
async function complete(
  checked: CheckedStructure,
  options: Options,
  source: Examples<Task>,
  { seed, partial = false, adapt, signal }: TrainOptions,
): Promise<Examples<Task>> {
  const pacer = new Pacer(signal);
  const completed = await checked.definition.completeExamples?.(options, {
    partial,
    isAdapting: adapt !== undefined,
    pacer,
    readAll(): Promise<readonly Example[]> {
      checkIterable(source, 'examples', true);
      return keepAll(source, pacer);
    },
    async trainRoughly(examples, maxPasses): Promise<RoughModel> {
      const training = { learner: 'm3n', partial: true, maxPasses, seed, adapt, signal };
      const file = await learn(withoutData(checked), examples, training, 'pretrained');
      return new TrainedModel({ ...file, header: { ...file.header, temperature: ROUGH_TEMPERATURE } });
    },
  });
  return completed ?? source;
}

/** A model that is only `'scored'` needs no confidence, and one that is `'pretrained'` takes the examples as they are. */
export type Use = 'deployed' | 'scored' | 'pretrained';

export async function learn(
  checked: CheckedStructure,
  source: Examples<Task>,
  options: unknown,
  use: Use,
): Promise<ModelFile> {
  const isPretraining = use === 'pretrained';
  const { settings: wanted, hooks } = resolveOptions(checked, options);
  const { adapt, checkpoint, executor, signal } = hooks;
  const { structure, schema: known } = adapt
    ? adaptStructure(checked, adapt)
    : { structure: checked, schema: null };
  const pacer = new Pacer(signal);
  const monitor = await Monitor.start(hooks, pacer);
  const saved = checkpoint && (await readCheckpoint(checkpoint));
  const whole =
    isPretraining || wanted.clusters
      ? source
      : await complete(checked, structure.options, source, options as TrainOptions);
  const { examples, pretrained } = adapt
    ? { examples: whole }
    : await pretrain(structure, whole, wanted, signal);
  const core = checkpoint ? new DigestingCore() : new Core();
  const extras = { pretrained, declared: checked.options.labels };
  const given = options as object;
  const request = { structure, examples, known, isPretraining, settings: wanted, given, extras };

  const stopRecording =
    executor && batchingOf(structure, { ...wanted, partial: false }) ? core.record() : undefined;
  const read = (): Promise<Problem> => poseProblem(core, request, pacer);
  const problem = await (executor && stopRecording ? whileReading(executor, read) : read());
  const { codec, schema, settings, supervision } = problem;
  const recording = stopRecording?.();
  // With nothing to guess, `partial` changes nothing.
  const batching = batchingOf(structure, supervision ? settings : { ...settings, partial: false }, codec);
  const isBatched = batching === 'all' || (batching !== undefined && executor !== undefined);
  if (isBatched) core.call.batchInference();
  setUpTraining(core, settings, adapt);
  let training: Options = { ...checkOptions(settings, trainingOptions), ...(adapt && { adapted: true }) };
  const fileWith = (report: Report): ModelFile => snapshot(problem, { structure, schema, training, report });

  async function solve(engine: Engine): Promise<ModelFile> {
    const judge = settings.keepBest ? monitor : undefined;
    const fingerprint = core instanceof DigestingCore && core.fingerprint(structure, schema, settings);
    const checkpointer =
      checkpoint && fingerprint ? new Checkpointer(checkpoint, fingerprint, engine, judge) : undefined;
    const afterPass = (soFar: Report): unknown => monitor.afterPass(soFar, () => fileWith(soFar));
    const passes = new Passes(
      engine,
      settings,
      adapt !== undefined,
      afterPass,
      checkpointer?.save.bind(checkpointer),
    );
    const perLabel = structure.definition.latent?.includes('hiddenStates') ? (settings.hiddenStates ?? 1) : 0;
    const alternate = async (known: Supervision): Promise<Report> => {
      if (!settings.clusters)
        return new Rounds(core, settings, passes, pacer).run(known, perLabel, adapt !== undefined);
      const clustering = new Clustering(core, settings, passes, pacer);
      const last = await clustering.cluster(settings.clusters);
      training = { ...training, C: (settings.C as number) * clustering.strength };
      return last;
    };
    const report = await (supervision === undefined
      ? passes.run(settings, saved && (await checkpointer?.resume(saved)))
      : passes.shrink(await alternate(supervision)));
    signal?.throwIfAborted();
    const best = judge?.best;
    // With costs, accuracy is not what was asked for.
    const isJudged = supervision === undefined && settings.costs === undefined;
    const verdict = isJudged && !core.call.isInformative() && { uninformative: true as const };
    const isEarlier = best && best.header.report?.passes !== report.passes;
    const file = isEarlier ? best : fileWith({ ...report, ...verdict });
    if (!structure.definition.claims || use !== 'deployed' || hooks.validation)
      return monitor.calibrate(file);
    const { shards: _, keepBest: __, ...same } = checkOptions(settings, trainingOptions);
    const rough = { ...same, tolerance: Math.max(ROUGH_GAP, settings.tolerance), signal };
    const learnRoughly = (some: readonly Example[]): Promise<ModelFile> =>
      learn(structure, some, rough, 'pretrained');
    // `completeExamples` has put them in an array. Those that a model is adapted to say nothing without the old model.
    const all = adapt ? [] : (examples as readonly Example[]);
    const confidence = adapt?.header.confidence ?? (await crossFit(all, file.header, learnRoughly, pacer));
    return { ...file, header: { ...file.header, confidence } };
  }
  if (!isBatched) return solve(new Engine(problem, pacer));
  if (!executor || !recording) return solve(new BatchedEngine(problem, pacer));
  return withRun(executor, signal, (run) => solve(new BatchedEngine(problem, pacer, { run, recording })));
}
