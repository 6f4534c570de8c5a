import { InputError } from '../../../bindings/errors';
import { type AnyExample, checkExample, checkIterable, locating } from '../../base/examples';
import { checkOptions, type OptionSpecs } from '../../base/option-specs';
import { Pacer } from '../../base/pacer';
import type { Header } from '../../model/file/header';
import type { Evaluator } from '../../structures/contract';
import { requireAbility } from '../../structures/structure';
import { respeller } from '../respell';
import type { UseSession } from '../session';
import type { PacBayes, PacBayesOptions, Posterior } from '../types';

const pacBayesOptions: OptionSpecs = {
  gamma: { type: 'number', min: 1e-9, max: 1e9, default: 1, help: 'the margin' },
  delta: { type: 'number', min: 1e-100, max: 1, default: 0.05, help: 'the chance that the bound fails' },
  samples: { type: 'integer', min: 1, max: 1e6, default: 100, help: 'how many models to draw' },
  seed: { type: 'integer', min: 0, max: 1e15, default: 0, help: 'seed of the first model' },
};

const xLogRatio = (x: number, y: number): number => (x === 0 ? 0 : x * Math.log(x / y));

/** The largest q whose Bernoulli divergence kl(p ‖ q) is within `budget`, by bisection and rounded up. */
function largestRate(p: number, budget: number): number {
  let [low, high] = [p, 1];
  for (let step = 0; step < 50; step++) {
    const q = (low + high) / 2;
    if (xLogRatio(p, q) + xLogRatio(1 - p, 1 - q) > budget) high = q;
    else low = q;
  }
  return high;
}

export async function pacBayes(
  header: Header,
  use: UseSession,
  posterior: Pick<Posterior, 'divergence' | 'sample'>,
  given: Iterable<unknown> | AsyncIterable<unknown>,
  options: unknown,
): Promise<PacBayes> {
  const { structure, schema } = header;
  requireAbility(structure, 'pacBayes');
  const respell = respeller(header);
  function loss({ input, output }: AnyExample, prediction: unknown): number {
    const evaluator = structure.definition.createEvaluator(schema) as Evaluator;
    evaluator.add(respell(output), prediction, undefined, input);
    return 1 - evaluator.result().accuracy;
  }
  const { gamma, delta, samples, seed } = checkOptions(options, pacBayesOptions) as Required<PacBayesOptions>;
  checkIterable(given, 'examples', true);
  const pacer = new Pacer();
  const examples: AnyExample[] = [];
  let [narrow, mostNodes] = [0, 0];
  const add = locating((item) => {
    const { input, output } = checkExample(item);
    const [best, second] = use((session) => session.nBest(input, 2));
    const isWrong = loss({ input, output }, best.output) > 0;
    const nodeCount = use((session) => session.setInput(input));
    if (nodeCount === 0) return;
    if (isWrong || (second !== undefined && best.score - second.score <= gamma)) narrow++;
    mostNodes = Math.max(mostNodes, nodeCount);
    examples.push({ input, output });
  });
  await pacer.forEach(given, add);
  const N = examples.length;
  if (N === 0) throw new InputError('pacBayes needs the training examples, and there are none');

  let totalLoss = 0;
  for (let index = 0; index < samples; index++) {
    const model = posterior.sample(seed + index);
    await pacer.forEach(examples, (example) => {
      totalLoss += loss(example, model.predict(example.input));
    });
  }
  const sampledLoss = totalLoss / (N * samples);
  const divergence = posterior.divergence();
  const logOutputs = mostNodes * Math.log(schema.labels.length);
  // Half of δ pays for estimating the training loss from samples (Chernoff), and half for the PAC-Bayes step.
  const trainingLossBound = largestRate(sampledLoss, Math.log(2 / delta) / samples);
  return {
    examples: N,
    divergence,
    marginShare: narrow / N,
    complexity: Math.sqrt(((divergence * (Math.log(N) + logOutputs)) / gamma ** 2 + Math.log(N / delta)) / N),
    sampledLoss,
    sampledLossBound: largestRate(trainingLossBound, (divergence + Math.log((4 * Math.sqrt(N)) / delta)) / N),
  };
}
