// The certificate, with the inference for some examples done by other instances. Examples are counted among those that
// teach something, and are assessed in their usual order, so every sum is rounded as usual.

import { now } from '../host';
import { Archive } from '../numeric/archive';
import { Delegated } from '../structures/delegated';
import { archive, setArchiveResult } from './checkpoint';
import { examples, packet, structure, useStructure } from './state';
import { training } from './training';

let delegated!: Delegated;
let assessed = 0;
let loss: f64 = 0;
let unanswered = 0;

/** Call before `startTraining`. */
export function delegateInference(): void {
  const reader = new Archive(packet);
  reader.begin(true);
  delegated = new Delegated(examples, structure, packet, reader);
  useStructure(delegated);
}

/** Returns how many examples there are to assess. */
export function beginAssessing(): i32 {
  assessed = 0;
  loss = 0;
  return training.solver.beginCertificate() ? training.solver.problem.examples.length : 0;
}

/** Assesses one example or more, reading their answers if `hasAnswers`. Returns how many are done in all. */
export function assessUpTo(end: i32, hasAnswers: bool, deadline: f64): i32 {
  const solver = training.solver;
  delegated.isReplaying = hasAnswers;
  do {
    const example = solver.problem.examples[assessed++];
    loss += solver.problem.cost(example) * solver.assess(example);
  } while (assessed < end && now() < deadline);
  delegated.isReplaying = false;
  return assessed;
}

export function endAssessing(): void {
  const solver = training.solver;
  solver.endCertificate(loss);
  if (solver.primal >= solver.dual && solver.primal > 0)
    delegated.gap = min(1, 1 - solver.dual / solver.primal);
}

/** The result is the questions of these examples, at the weights on show. */
export function askAbout(start: i32, end: i32): void {
  const problem = training.solver.problem;
  archive.begin(false);
  archive.int(end - start);
  for (let i = start; i < end; i++)
    delegated.writeQuestion(problem.examples[i], problem.score(problem.examples[i]), archive);
  setArchiveResult();
}

/** Reads a result of `askAbout`. */
export function beginAnswers(): void {
  archive.begin(false);
  unanswered = packet.int();
}

/** Once it returns true, the result is the answers. */
export function resumeAnswers(deadline: f64): bool {
  while (unanswered > 0) {
    delegated.answerQuestion(archive);
    if (--unanswered > 0 && now() > deadline) return false;
  }
  setArchiveResult();
  return true;
}
