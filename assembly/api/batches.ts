// Inference in batches. The caller writes queries and takes the steps; a worker, with the same examples, answers.

import { LinearFeatures } from '../features/linear';
import { Archive } from '../numeric/archive';
import { Random } from '../numeric/random';
import { gaussianPrior } from '../train/priors/gaussian';
import { BatchedProblem } from '../train/solvers/batched-problem';
import { Stage } from '../train/training';
import { archive, setArchiveResult } from './checkpoint';
import { examples, packet, structure } from './state';
import { training } from './training';

/** A batch ends with the query that takes it past this many words. */
const BATCH_WORDS = 1 << 20;

const reader = new Archive(packet);
/** The examples that were queried, and whose answers are yet to be applied. */
let unanswered = 0;
let workersProblem: BatchedProblem | null = null;

/** The result is the queries of the sweep's next examples, at most so many. False if none awaits an answer. */
export function queryBatch(size: i32): bool {
  if (!training.awaitsAnswers) return false;
  const problem = changetype<BatchedProblem>(training.solver.problem);
  const queue = training.queue;
  const first = training.position + unanswered;
  let count = 0;
  archive.begin(false);
  archive.int(0);
  archive.flag(training.stage == Stage.Certify);
  while (count < size && first + count < queue.length && archive.words.length < BATCH_WORDS)
    problem.transferQuery(queue[first + count++], archive);
  archive.words[0] = count;
  unanswered += count;
  setArchiveResult();
  return count > 0;
}

/** For a worker, which keeps no weights: reads a result of `queryBatch`. The result is the answers. */
export function answerBatch(isLog: bool): void {
  if (!workersProblem) {
    examples.layOut();
    const features = new LinearFeatures(examples, gaussianPrior(1));
    workersProblem = new BatchedProblem(examples, structure, features, isLog, 1, new Random(0));
  }
  const problem = changetype<BatchedProblem>(workersProblem);
  reader.begin(true);
  archive.begin(false);
  const count = archive.int(packet.int());
  const isCertificate = reader.flag(false);
  for (let i = 0; i < count; i++) problem.answer(problem.transferQuery(0, reader), isCertificate, archive);
  setArchiveResult();
}

/** Reads the answers to the oldest batch, and visits its examples. */
export function applyBatch(): void {
  const problem = changetype<BatchedProblem>(training.solver.problem);
  const count = packet.int();
  reader.begin(true);
  problem.answers = reader;
  for (let i = 0; i < count; i++) training.advance();
  problem.answers = null;
  unanswered -= count;
}
