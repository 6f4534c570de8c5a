import { InputError, withoutTrap } from '../../bindings/errors';
import { checkExample, checkIterable, locating } from '../base/examples';
import { sumOf } from '../base/values';
import { requireOutput } from '../inference/shared/answers';
import type { ModelFile } from '../model/file/container';
import { MAX_TEMPERATURE, MIN_TEMPERATURE } from '../model/file/header';
import type { TrainingCodec } from '../structures/contract';
import { requireAbility } from '../structures/structure';
import type { AnyTask, Example, KnownOutput } from '../structures/types';
import { inClusters } from './clusters';
import { evaluate } from './evaluate';
import { withHeldOutConfidence } from './fit-confidence';
import { modelOf, TrainedModel } from './model';
import { respeller } from './respell';
import { unpack } from './session';
import type { Model, ModelBase } from './types';

/** The derivative of the held-out log likelihood by β, the inverse of the temperature. */
type Slope = (beta: number) => number;

/** In units of the mean margin: at this β only the best outputs are left, and a smaller mistake is a tie. */
const SHARP = 1e4;
/** The search ends with a step of this share of β, or after so many steps. */
const LAST_STEP = 2e-3;
const MOST_STEPS = 20;
/** A step that takes less than this share off the function's value has met a flat stretch. */
const FLAT = 0.1;

/** Puts every example that says something about the temperature into one instance of the core. */
function openSlope(file: ModelFile, examples: Iterable<unknown>): { slope: Slope; nodes: number } {
  checkIterable(examples, 'examples', false);
  const { core, codec } = unpack(file);
  const respell = respeller(file.header);
  const add = locating((example) => {
    const { input, output } = checkExample(example);
    const nodeCount = codec.addInput(input);
    core.call.endExample(nodeCount, 1);
    return (codec as Required<TrainingCodec>).encodeHeldOut(respell(output), nodeCount);
  });
  const truths = Array.from(examples, add);
  const nodes = sumOf(truths.map(({ knownCount }) => knownCount));
  if (truths.length === 0) throw new InputError('there are no examples to calibrate on');
  if (nodes === 0)
    throw new InputError('no example to calibrate on has a label that the model could give it');
  const known = new Map<number, number>();
  const slope: Slope = (beta) => {
    if (known.has(beta)) return known.get(beta) as number;
    for (const { words } of truths) core.packet.ints(words);
    const value = core.send().likelihoodSlope(beta);
    requireOutput(value);
    known.set(beta, value);
    return value;
  };
  return { slope, nodes };
}

/** Where a falling function of β passes zero, or the end of the range if it does not. */
function findZero(falling: Slope, guess: number): number {
  const [least, most] = [1 / MAX_TEMPERATURE, 1 / MIN_TEMPERATURE];
  const probe = (wanted: number): { beta: number; value: number } => {
    const beta = Math.min(most, Math.max(least, wanted));
    return { beta, value: falling(beta) };
  };
  let low = probe(guess);
  let high = low;
  while (high.value > 0 && high.beta < most) [low, high] = [high, probe(high.beta * 4)];
  while (low.value <= 0 && low.beta > least) [low, high] = [probe(low.beta / 4), low];
  if (high.value > 0) return most;
  if (low.value <= 0) return least;
  // Regula falsi in 1/β. The end that stays counts for less each time (Anderson and Björck, 1973), and where the
  // function is flat the next step bisects.
  let [kept, last] = [low, high];
  for (let step = 0; ; step++) {
    if (last.value === 0) return last.beta;
    const share = last.value / (last.value - kept.value);
    const beta = 1 / ((1 - share) / last.beta + share / kept.beta);
    if (step === MOST_STEPS || (step > 0 && Math.abs(beta - last.beta) <= LAST_STEP * beta)) return beta;
    const next = probe(beta);
    const factor = 1 - next.value / last.value;
    if (next.value > 0 !== last.value > 0) kept = last;
    else kept = { ...kept, value: factor > FLAT ? kept.value * factor : -next.value };
    last = next;
  }
}

/** The temperature under which the examples' outputs are most likely. */
export function fitTemperature(file: ModelFile, examples: Iterable<unknown>): number {
  try {
    const { slope, nodes } = openSlope(file, examples);
    // How far the true label of a node scores above a random one.
    const margin = slope(0) / nodes;
    if (margin <= 0) return MAX_TEMPERATURE;
    // With no mistake the likelihood rises for ever. Platt's remedy takes 2 labels in n + 2 to be random.
    // The slope only falls, and the search needs the first two anyway.
    const hasMistake = [4, 16, SHARP].some(
      (beta) => slope(Math.min(beta / margin, 1 / MIN_TEMPERATURE)) < -margin / SHARP,
    );
    const smoothing = hasMistake ? 0 : (2 * nodes * margin) / (nodes + 2);
    const beta = findZero((at) => slope(at) - smoothing, 4 / margin);
    return Math.min(MAX_TEMPERATURE, Math.max(MIN_TEMPERATURE, 1 / beta));
  } catch (error) {
    throw withoutTrap(error);
  }
}

/**
 * A model with the same predictions, whose `marginals`, `probability` and `confidence` fit these
 * examples best. They must be examples that the model was not trained on.
 */
export function calibrate<T extends AnyTask>(
  model: ModelBase<T>,
  examples: Iterable<Example<NoInfer<T>['input'], KnownOutput<NoInfer<T>>>>,
): Model<T> {
  const file = TrainedModel.fileOf(model);
  requireAbility(file.header.structure, 'marginals', 'calibrate');
  checkIterable(examples, 'examples', false);
  if (model.options.clusters !== undefined) {
    const all = Array.from(examples);
    const { clusters = {} } = evaluate(model, all);
    const matched = all.map((example) => ({ ...example, output: inClusters(example.output, clusters) }));
    return modelOf<T>({ ...file, header: { ...file.header, temperature: fitTemperature(file, matched) } });
  }
  const heldOut = file.header.structure.definition.judge ? Array.from(examples) : undefined;
  const header = { ...file.header, temperature: fitTemperature(file, heldOut ?? examples) };
  return modelOf<T>(withHeldOutConfidence({ ...file, header }, heldOut ?? []));
}
