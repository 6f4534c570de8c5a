import { InputError, locate } from '../../../bindings/errors';
import { type AnyExample, checkExample, checkIterable } from '../../base/examples';
import { checkOptions, type OptionSpecs } from '../../base/option-specs';
import { Pacer } from '../../base/pacer';
import type { Evaluator } from '../../structures/contract';

/** The options of `model.posterior.pacBayes`. */
export interface PacBayesOptions {
  /** The margin at or below which an example counts towards `marginShare`. The default is 1. */
  readonly gamma?: number;
  /** The chance that `sampledLossBound` fails. The default is 0.05. */
  readonly delta?: number;
  /** How many models are drawn for `sampledLoss`. The default is 100. */
  readonly samples?: number;
  /** The models are `sample(seed)`, `sample(seed + 1)` and so on. The default is 0. */
  readonly seed?: number;
}

/** What the training examples say of the loss on new ones. */
export interface PacBayes {
  /** N, the number of examples that are not empty. */
  examples: number;
  /** KL(posterior ‖ prior), in nats. */
  divergence: number;
  /** The share of examples whose true output leads every other by at most `gamma`, under the mean weights. */
  marginShare: number;
  /** √((KL·ln(N|Y|)/γ² + ln N + ln(1/δ))/N). Its constant factor is unknown, so adding it gives no bound. */
  complexity: number;
  /** The share of wrong labels in an example, averaged over the examples and over sampled models. */
  sampledLoss: number;
  /** With probability 1 − δ, sampled models have at most this expected loss on new examples. */
  sampledLossBound: number;
}

/** What the figures need of a posterior. */
export interface Subject {
  readonly labelCount: number;
  divergence(): number;
  nodeCount(input: unknown): number;
  /** The two best outputs under the mean weights. */
  bestTwo(input: unknown): readonly { output: unknown; score: number }[];
  sample(seed: number): { predict(input: unknown): unknown };
  createEvaluator(): Evaluator;
  respell(output: unknown): unknown;
}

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

function loss(subject: Subject, { input, output }: AnyExample, prediction: unknown): number {
  const evaluator = subject.createEvaluator();
  evaluator.add(subject.respell(output), prediction, undefined, input);
  return 1 - evaluator.result().accuracy;
}

export async function pacBayes(
  subject: Subject,
  given: Iterable<unknown> | AsyncIterable<unknown>,
  options: unknown,
): Promise<PacBayes> {
  const { gamma, delta, samples, seed } = checkOptions(options, pacBayesOptions) as Required<PacBayesOptions>;
  checkIterable(given, 'examples', true);
  const pacer = new Pacer();
  const examples: AnyExample[] = [];
  let [narrow, mostNodes] = [0, 0];
  await pacer.forEach(given, (item, index) => {
    try {
      const { input, output } = checkExample(item);
      const [best, second] = subject.bestTwo(input);
      const isWrong = loss(subject, { input, output }, best.output) > 0;
      const nodeCount = subject.nodeCount(input);
      if (nodeCount === 0) return;
      if (isWrong || (second !== undefined && best.score - second.score <= gamma)) narrow++;
      mostNodes = Math.max(mostNodes, nodeCount);
      examples.push({ input, output });
    } catch (error) {
      throw locate(error, { example: index });
    }
  });
  const N = examples.length;
  if (N === 0) throw new InputError('pacBayes needs the training examples, and there are none');

  let totalLoss = 0;
  for (let index = 0; index < samples; index++) {
    const model = subject.sample(seed + index);
    await pacer.forEach(examples, (example) => {
      totalLoss += loss(subject, example, model.predict(example.input));
    });
  }
  const sampledLoss = totalLoss / (N * samples);
  const divergence = subject.divergence();
  const logOutputs = mostNodes * Math.log(subject.labelCount);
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
