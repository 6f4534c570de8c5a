import type { Core } from '../../../bindings/core';
import { InputError, locate } from '../../../bindings/errors';
import { locating } from '../../base/examples';
import type { Definition, Evaluator, Findings, Inspector, Options, Schema, TrainingCodec } from '../contract';
import { Callbacks } from './callbacks';
import { CustomCodec, customPredictor, SCHEMA } from './predict';
import type { CustomEvaluation, FeatureContribution } from './types';

/** A dual above this multiple of the primal is no rounding. */
const IMPOSSIBLE_DUAL = 1.01;
/** So many examples are tried with an argmax that may ignore the truth, and scores count for so little there. */
const PROBED_EXAMPLES = 8;
const FAINT = 1e-6;

const ADVICE = 'it must maximise score(features(input, output)), plus loss(truth, output) when given truth';

type Labelled = { input: unknown; truth: unknown };

export class CustomTrainingCodec extends CustomCodec implements TrainingCodec {
  readonly targets = this;
  #hasAskedForLoss = false;
  #isProbed = false;
  /** Until `sendTargets`: the examples added. After it: those that the core may ask about. */
  #pending: Labelled[] = [];
  #examples: Labelled[] = [];

  constructor(core: Core, options: Options) {
    super(core, options);
    core.onSearch = (example, addsLoss) => this.#search(example, addsLoss);
    // The structure has one reason to refuse.
    core.onRefusal = (_, example, shortfall) => {
      const reason = `argmax returned an output that is worse than the true one by ${Number(shortfall.toPrecision(3))}`;
      throw new InputError(`${reason}; ${ADVICE}`, { example });
    };
  }

  addOutput(truth: unknown): void {
    const input = this.input;
    const loss = this.callbacks.loss(truth, truth);
    if (loss !== 0) throw new InputError(`the loss of the true output against itself must be 0, not ${loss}`);
    this.write(this.callbacks.features(input, truth));
    this.core.call.extendSite();
    this.#pending.push({ input, truth });
  }

  close(): Schema {
    this.open();
    return SCHEMA;
  }

  sendTargets(): undefined {
    [this.#examples, this.#pending] = [this.#pending, []];
  }

  findings(): Findings {
    if (this.#hasAskedForLoss && !this.#isProbed) {
      this.#isProbed = true;
      this.#examples.slice(0, PROBED_EXAMPLES).forEach(locating((item) => this.#requireLossAdded(item)));
    }
    this.core.call.certificate();
    const [primal, dual] = this.core.doubles();
    if (!(dual > IMPOSSIBLE_DUAL * primal + 1e-6)) return {};
    throw new InputError(`argmax has missed a better output that it once returned; ${ADVICE}`);
  }

  explain({ terms }: Inspector): FeatureContribution[] {
    const input = this.input;
    this.write(this.callbacks.features(input, this.decode()));
    this.core.call.addSites(0, 1);
    return terms(0, this.core.call.countSites() - 1, 0).sort(
      (a, b) => Math.abs(b.contribution) - Math.abs(a.contribution),
    ) as FeatureContribution[];
  }

  /** Sends the features of the user's best output, and returns its loss. */
  #search(example: number, addsLoss: boolean): number {
    const { input, truth } = this.#examples[example];
    this.#hasAskedForLoss ||= addsLoss;
    try {
      const guess = this.callbacks.argmax(input, this.score, addsLoss ? truth : undefined);
      const loss = this.callbacks.loss(truth, guess);
      this.write(this.callbacks.features(input, guess));
      return loss;
    } catch (error) {
      throw locate(error, { example });
    }
  }

  /**
   * An argmax that ignores the truth would close the gap of another problem. Under faint scores the loss decides,
   * so its answer must cost more than a prediction, or else as much as any output that can be found without the truth.
   */
  #requireLossAdded({ input, truth }: Labelled): void {
    const callbacks = this.callbacks;
    const search = (scale: number, given?: unknown): { loss: number; total: number } => {
      const guess = callbacks.argmax(input, (features) => scale * this.score(features), given);
      const loss = callbacks.loss(truth, guess);
      return { loss, total: loss + FAINT * this.score(callbacks.features(input, guess)) };
    };
    const [answer, best] = [search(FAINT, truth), search(1)];
    if (answer.loss > best.loss) return;
    const isBetter = ({ loss, total }: typeof answer): boolean =>
      loss > answer.loss && total > answer.total + FAINT * (1 + answer.loss);
    if (![best, search(-1)].some(isBetter)) return;
    throw new InputError(`argmax does not seem to add the loss; ${ADVICE}`);
  }
}

function createEvaluator(_: Schema, options: Options = {}): Evaluator<CustomEvaluation> {
  const callbacks = new Callbacks(options);
  let [examples, right, total] = [0, 0, 0];
  return {
    add(truth: unknown, prediction: unknown): void {
      const loss = callbacks.loss(truth, prediction);
      examples++;
      total += loss;
      if (loss === 0) right++;
    },
    result: () => ({ examples, accuracy: right / (examples || 1), loss: total / (examples || 1) }),
  };
}

export const customDefinition: Definition = {
  ...customPredictor,
  createCodec: (core, options) => new CustomTrainingCodec(core, options),
  createEvaluator,
  figures: { headline: 'loss', errors: ['loss'] },
};
