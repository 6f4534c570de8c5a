// Inference ahead of the steps. The caller writes queries and takes the steps; it, or a worker with the same examples,
// answers.

import { answer, packet } from '../../io';
import { Archive } from '../../numeric/archive';
import { Random } from '../../numeric/random';
import { examples } from '../../predict/predictor';
import { structure } from '../../structures/structure';
import { LinearFeatures } from '../features/linear';
import { gaussianPrior } from '../priors/gaussian';
import { BatchedProblem } from '../solvers/batched-problem';
import { CuttingPlane } from '../solvers/cutting-plane';
import { Smo } from '../solvers/smo/smo';
import { trainer } from '../trainer';
import { Stage } from '../training';

/** A weight goes to the worker with its row's handle, and comes back with its offset. */
const WEIGHT_COST = 3;

const reader = new Archive(packet);

/**
 * Whether the sweep has an example to query, which it moves to the front. An example that awaits an answer has to wait
 * longer, for that holds its next warm start.
 */
export function findQuery(): bool {
  if (!trainer.training.awaitsAnswers) return false;
  const queue = trainer.training.queue;
  const next = trainer.training.position + trainer.unanswered;
  trainer.isUnanswered.padTo(examples.exampleCount);
  for (let i = next; i < queue.length; i++) {
    const example = queue[i];
    if (trainer.isUnanswered[example]) continue;
    queue[i] = queue[next];
    queue[next] = example;
    return true;
  }
  return false;
}

/** Whether the weights can stand in for the scores of a query, and are fewer. */
function suitsWeights(problem: BatchedProblem): bool {
  const isPlain = !trainer.kernelMap && !examples.source && examples.weights.states.length == 0;
  const isFew = <i64>examples.weights.size * WEIGHT_COST <= problem.scores.length;
  return isPlain && isFew && trainer.training.solver instanceof CuttingPlane;
}

/** The result is the query that `findQuery` found or, if `answersIt`, the answer to that. */
export function makeQuery(answersIt: bool): void {
  const problem = changetype<BatchedProblem>(trainer.batchedProblem);
  const example = trainer.training.queue[trainer.training.position + trainer.unanswered++];
  trainer.isUnanswered[example] = 1;
  problem.isCertificate = trainer.training.stage != Stage.Pass;
  problem.keepsScores = problem.isCertificate && trainer.training.solver instanceof Smo;
  problem.isByWeights = suitsWeights(problem);
  problem.beginQuery(example);
  trainer.archive.begin(false);
  if (answersIt) problem.answer(example, trainer.archive);
  else problem.transferQuery(example, trainer.archive);
  answer<i32>(trainer.archive.words);
}

/** Reads a query. The result is its answer. A worker's first call makes its problem, which has no weights. */
export function answerQuery(isLog: bool): void {
  if (!trainer.batchedProblem) {
    examples.layOut();
    const features = new LinearFeatures(examples, gaussianPrior(1));
    trainer.batchedProblem = new BatchedProblem(examples, structure, features, isLog, 1, new Random(0));
  }
  const problem = changetype<BatchedProblem>(trainer.batchedProblem);
  reader.begin(true);
  trainer.archive.begin(false);
  problem.answer(problem.transferQuery(0, reader), trainer.archive);
  answer<i32>(trainer.archive.words);
}

/** Reads the answer to the oldest query, and visits its example. */
export function applyAnswer(): void {
  const problem = changetype<BatchedProblem>(trainer.batchedProblem);
  trainer.isUnanswered[trainer.training.queue[trainer.training.position]] = 0;
  trainer.unanswered--;
  reader.begin(true);
  problem.answers = reader;
  trainer.training.advance();
  problem.answers = null;
}

/** The most parts that an example has. */
export function mostParts(): i32 {
  return trainer.training.solver.problem.scores.length;
}
