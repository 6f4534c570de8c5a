// All that a worker can be asked to do. A job names one of these, and never carries code.

import { Core, type Recording } from '../../bindings/core';
import { TrainedModel } from '../analysis/model';
import { ANSWER, type CallBatch } from '../analysis/predict-many/batcher';
import { callerOf } from '../analysis/predict-many/calls';
import { toFailure } from '../base/failures';
import { memoize } from '../base/memoize';
import { Ring } from '../base/ring';
import type { Progress } from '../base/training';
import { type ModelFile, withDefinition } from '../model/file/container';
import type { Definition } from '../structures/contract';
import { definitions, type Tasks } from '../structures/kinds';
import { inWorker, runImageTask, SOLVE_IMAGE } from '../structures/laplacian/fitting/image-tasks';
import { MEASURE_IMAGE, measureImage } from '../structures/laplacian/fitting/measure';
import { structureOf } from '../structures/structure';
import { fit } from '../train/cross-validation/fits';
import { FIT, type FitData, type FitResult, type Note } from '../train/cross-validation/remote-fits';
import { type Answering, INFER, resultOf } from '../train/loop/inference-queue';
import { SERVE } from '../train/loop/thread-queue';
import type { TrainOptions } from '../train/options/options';
import { ExpiringCache } from './cache';
import { deserialize, serialize } from './serialize';
import type { Job, OnNote, Outcome } from './wire';

/** A thread that has had no query for so long is free for other jobs. */
const IDLE_MILLISECONDS = 500;

type Notify = (note: unknown) => void;

/** Only a structure's kind and options travel. */
const definitionFor = ({ kind }: { kind: string }): Definition => definitions[kind as keyof Tasks];
const modelIn = memoize(
  (file: ModelFile) => new TrainedModel(withDefinition(file, definitionFor(file.header.structure))),
);
const coreOf = memoize((recording: Recording) => Core.replay(recording));

const answer = ({ file, method, calls }: CallBatch): unknown[] => calls.map(callerOf(modelIn(file), method));

function infer({ recording, isLog, queries }: Answering & { queries: Uint8Array[] }): Uint8Array[] {
  const core = coreOf(recording);
  return queries.map((query) => {
    core.sendBytes(query).answerQuery(isLog);
    return core.bytes();
  });
}

function serve({ recording, isLog, memory }: Answering & { memory: SharedArrayBuffer }): void {
  const [core, ring] = [coreOf(recording), new Ring(memory)];
  for (;;) {
    const ticket = ring.take(IDLE_MILLISECONDS);
    if (ticket === undefined) return;
    core.sendBytes(ring.query(ticket)).answerQuery(isLog);
    ring.reply(ticket, resultOf(core));
  }
}

async function fitFold(data: FitData, notify: Notify): Promise<FitResult> {
  const structure = structureOf(definitionFor(data.structure), data.structure.options);
  const { examples, fold, validation, adapt, isShown, wantsModel, wantsProgress, stopAt } = data;
  const options = { ...data.options, validation, adapt: adapt && modelIn(adapt) } as TrainOptions;
  const history: Progress[] = [];
  function onProgress(progress: Progress): unknown {
    const index = history.push(progress) - 1;
    notify([index, progress] satisfies Note);
    return index === stopAt ? 'stop' : undefined;
  }
  const { model, ...found } = await fit(structure, examples, { options, fold, isShown, onProgress });
  return {
    ...found,
    file: wantsModel ? TrainedModel.fileOf(model) : undefined,
    history: wantsProgress ? history : [],
  };
}

const tasks: Record<string, (data: never, notify: Notify) => unknown> = {
  [ANSWER]: answer,
  [FIT]: fitFold,
  [INFER]: infer,
  [SERVE]: serve,
  [MEASURE_IMAGE]: inWorker(measureImage),
  [SOLVE_IMAGE]: inWorker(runImageTask),
};

const sharedValues = new ExpiringCache<unknown>();

/** Gives the bytes of the job's outcome, and never rejects. A worker does one job at a time. */
export async function performJob({ task, data, shared, memory }: Job, onNote?: OnNote): Promise<Uint8Array> {
  try {
    const values = shared.map(({ key, bytes }) => sharedValues.get(key) ?? deserialize(bytes));
    const members = Object.fromEntries(shared.map(({ name }, index) => [name, values[index]]));
    const notify: Notify = (note) => onNote?.(serialize(note));
    const result = await tasks[task]({ ...deserialize<object>(data), ...members, memory } as never, notify);
    for (const [index, { key }] of shared.entries()) sharedValues.keep(key, values[index]);
    return serialize({ result } satisfies Outcome);
  } catch (error) {
    return serialize({ failure: toFailure(error) } satisfies Outcome);
  }
}
