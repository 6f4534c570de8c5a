import { expect, test } from 'vitest';
import { chain, train } from '../../../src/index';
import { times } from '../../structures/support';
import { enumerate } from '../conformance/objective';
import { chainSubject, labelsOf, randomChains } from '../conformance/subjects';
import { optimumOf } from '../support';
import { blur } from './reference';

const labels = labelsOf(3);
const [C, lambda, tolerance] = [2, 1, 0.02];
const examples = blur(randomChains({ seed: 4, labels, lengths: times(12, () => 3) }), labels, 4);

// Here η lies near the edge of the Laplace prior's domain. New guesses push it out, and it is drawn back.
test('frank-wolfe certifies the last round after η has left the domain', async () => {
  const prior = { kind: 'laplace', lambda } as const;
  const options = {
    learner: 'maxendnet',
    solver: 'frank-wolfe',
    prior,
    partial: true,
    scale: false,
    C,
    tolerance,
    maxPasses: 20_000,
  } as const;
  const model = await train(chain({ labels }), examples, options);
  expect(model.report.stop).toBe('converged');
  expect(model.report.rounds).toBeGreaterThan(1);

  // The problem of that round: the guesses are the truth, and only what contradicts a known label is a mistake.
  const known = new Map<string[], (string | string[] | null)[]>();
  const guessed = examples.map((example) => {
    const output = model.predict(example.input, { allowed: example.output });
    known.set(output, example.output);
    return { ...example, output };
  });
  const loss = (truth: string[], guess: string[]) =>
    known.get(truth).filter((choice, at) => choice !== null && ![choice].flat().includes(guess[at])).length;
  const problem = enumerate({ ...chainSubject({ labels }, guessed), loss });
  const { value } = optimumOf(problem, { loss: 'hinge', C, penalty: { lambda } });
  expect(Math.abs(model.report.dual / value - 1)).toBeLessThan(2 * tolerance);
});
