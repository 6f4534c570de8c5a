// A worker's side of delegated inference. It holds the examples, and never a weight: inference sees only scores.

import { Core } from '../../../bindings/core';
import type { Context, Shared } from '../../model/executor';
import { Pacer } from '../../model/pacer';
import { poseProblem, type Question } from '../problem';

interface Request {
  /** What the caller posed its own problem from. */
  readonly problem: Shared<Question>;
  /** Without any, the worker only gets ready. */
  readonly questions?: Uint8Array;
}

async function open(question: Question, pacer: Pacer): Promise<Core> {
  const { core, settings } = await poseProblem(new Core(), question, pacer);
  core.call.delegateInference();
  core.call.closeExamples(settings.pairs === 'seen');
  return core;
}

/** The task: the most violated output of each example that is asked about. */
export async function findViolations(
  { problem, questions }: Request,
  { cache, fetch, signal }: Context,
): Promise<Uint8Array> {
  const pacer = new Pacer(signal);
  if (!cache.has(problem)) cache.set(problem, await open(await fetch(problem), pacer));
  if (questions === undefined) return new Uint8Array(0);
  const core = cache.get(problem) as Core;
  core.packet.bytes(questions);
  core.send().beginAnswers();
  while (!core.call.resumeAnswers(pacer.deadline)) await pacer.pause();
  return core.bytes();
}
