import { Random } from '../numeric/random';
import { Ints } from '../numeric/vector';
import { Problem } from './solvers/problem';

/** A lead of so many standard errors settles it. */
const CLEAR_LEAD = 4;
/** The host cannot pause this, so it looks at no more parts. */
const MOST_PARTS = 1e7;

/**
 * Whether the active weights err less on the training examples than the commonest label does, or that cannot be said.
 * Examples are drawn at random, so a few dozen are enough for a useful model.
 */
export function beatsCommonest(problem: Problem): bool {
  const order = new Ints();
  order.copy(problem.examples);
  new Random(0).shuffle(order);
  let baseline: f64 = 0;
  let lead: f64 = 0;
  let variance: f64 = 0;
  for (let i = 0, parts: f64 = 0; i < order.length && parts < MOST_PARTS; i++) {
    const example = order[i];
    const loss = problem.structure.commonestLoss(example);
    if (isNaN(loss)) return true;
    problem.structure.violate(example, problem.score(example), 0, problem.difference, i32.MAX_VALUE);
    const gain = problem.store.exampleWeights[example] * (loss - problem.difference.loss);
    baseline += loss;
    lead += gain;
    variance += gain * gain;
    if (lead > CLEAR_LEAD * Math.sqrt(variance)) return true;
    parts += problem.store.partCount(example);
  }
  return lead > 0 || baseline == 0;
}
