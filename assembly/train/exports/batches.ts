// Inference in batches. The caller writes queries and takes the steps; a worker, with the same examples, answers.

import { answer, packet } from '../../io';
import { Archive } from '../../numeric/archive';
import { Random } from '../../numeric/random';
import { examples } from '../../predict/predictor';
import { structure } from '../../structures/structure';
import { LinearFeatures } from '../features/linear';
import { gaussianPrior } from '../priors/gaussian';
import { BatchedProblem } from '../solvers/batched-problem';
import { trainer } from '../trainer';
import { Stage } from '../training';

/** A batch ends with the query that takes it past this many words. */
const BATCH_WORDS = 1 << 20;

const reader = new Archive(packet);

/** The result is the queries of the sweep's next examples, at most so many. False if none awaits an answer. */
export function queryBatch(size: i32): bool {
  if (!trainer.training.awaitsAnswers) return false;
  const problem = changetype<BatchedProblem>(trainer.training.solver.problem);
  const queue = trainer.training.queue;
  const first = trainer.training.position + trainer.unanswered;
  let count = 0;
  trainer.archive.begin(false);
  trainer.archive.int(0);
  trainer.archive.flag(trainer.training.stage != Stage.Pass);
  while (count < size && first + count < queue.length && trainer.archive.words.length < BATCH_WORDS)
    problem.transferQuery(queue[first + count++], trainer.archive);
  trainer.archive.words[0] = count;
  trainer.unanswered += count;
  answer<i32>(trainer.archive.words);
  return count > 0;
}

/** For a worker, which keeps no weights: reads a result of `queryBatch`. The result is the answers. */
export function answerBatch(isLog: bool): void {
  if (!trainer.workersProblem) {
    examples.layOut();
    const features = new LinearFeatures(examples, gaussianPrior(1));
    trainer.workersProblem = new BatchedProblem(examples, structure, features, isLog, 1, new Random(0));
  }
  const problem = changetype<BatchedProblem>(trainer.workersProblem);
  reader.begin(true);
  trainer.archive.begin(false);
  const count = trainer.archive.int(packet.int());
  const isCertificate = reader.flag(false);
  for (let i = 0; i < count; i++)
    problem.answer(problem.transferQuery(0, reader), isCertificate, trainer.archive);
  answer<i32>(trainer.archive.words);
}

/** Reads the answers to the oldest batch, and visits its examples. */
export function applyBatch(): void {
  const problem = changetype<BatchedProblem>(trainer.training.solver.problem);
  const count = packet.int();
  reader.begin(true);
  problem.answers = reader;
  for (let i = 0; i < count; i++) trainer.training.advance();
  problem.answers = null;
  trainer.unanswered -= count;
}
