// Solves the program over T images by giving each its own copy p_t of the parameters. With Σ λ_t = 0,
//   F_t(λ_t) = min |p|²/2T + λ_t·p + cost_t(p)
// add up to a lower bound, and the objective at the mean of the p_t is an upper bound. The gradient of F_t is p_t,
// and is T-Lipschitz, so projected ascent with step 1/T never lowers the bound (Batra and Saxena's Algorithm 1).
// ADMM adds r/2·|p − z|² to each image's problem, which ties the copies to their last mean z.

import type { ImageSet } from './image-set';
import type { ImageAnswer, ImageTask, RoundRunner } from './image-tasks';
import { dot, type EdgeMode, type Image, parametersOf, plus, reducedForm, type Term } from './problem';

export type Method = 'plain' | 'accelerated' | 'admm';

/** ADMM's own solutions bound nothing, so every so many rounds it also solves the plain problems. */
const BOUND_INTERVAL = 5;
/** ADMM converges only if r is at last left alone. */
const TUNING_ROUNDS = 50;

const meanOf = (answers: readonly ImageAnswer[]): Float64Array =>
  answers[0].p.map((_, j) => answers.reduce((sum, { p }) => sum + p[j], 0) / answers.length);

function squaredDistance(x: Float64Array, y: Float64Array): number {
  const difference = plus(x, -1, y);
  return dot(difference, difference);
}

export class Decomposition {
  /** The best point so far, its objective, and the best lower bound. */
  p: Float64Array;
  primal = Infinity;
  dual = -Infinity;
  /** Σ F_t when it was last worked out. */
  lastBound = -Infinity;
  lambdas: Float64Array[];
  #terms: readonly Term[] = [];
  #rounds = 0;
  /** Nesterov's state: the multipliers before momentum was added, and the sequence a. */
  #plainLambdas: Float64Array[] = [];
  #momentum = 1;
  #centre: Float64Array | undefined;
  #penalty: number;

  /** `imageSet` holds all the images. */
  constructor(
    private readonly imageSet: ImageSet,
    private readonly mode: EdgeMode,
    private readonly method: Method,
    private readonly run: RoundRunner,
  ) {
    const { images } = imageSet;
    const [{ nodeColumns, edgeColumns }] = images;
    this.p = new Float64Array(nodeColumns + (mode === 'fixed' ? 0 : edgeColumns));
    this.lambdas = images.map(() => this.p);
    this.#penalty = 1 / images.length;
  }

  /** Starts on a program. The multipliers of the one before carry over, grown as its main cost has. */
  begin(terms: readonly Term[]): void {
    const growth = this.#terms.length > 0 ? terms[0].C1 / this.#terms[0].C1 : 1;
    this.lambdas = this.#plainLambdas = this.lambdas.map((lambda) => lambda.map((value) => growth * value));
    this.#terms = terms;
    this.#rounds = 0;
    this.#momentum = 1;
    this.primal = Infinity;
    this.dual = -Infinity;
  }

  async round(): Promise<void> {
    this.#rounds++;
    const mean = await (this.method === 'admm' ? this.#admmStep() : this.#ascentStep());
    const objective = dot(mean, mean) / 2 + this.#costAt(mean);
    if (objective < this.primal) [this.primal, this.p] = [objective, mean];
  }

  /** Worked out on the caller: one product for each image costs less than sending a job. */
  #costAt(p: Float64Array): number {
    const { imageSet } = this;
    const { theta, beta } = parametersOf(p, imageSet.images[0], this.mode);
    const costOf = (image: Image, t: number): number =>
      reducedForm(image, this.#terms[t], imageSet.estimate(t, theta), beta).cost;
    return imageSet.images.reduce((sum, image, t) => sum + costOf(image, t), 0);
  }

  #ask(goalOf: (image: number) => ImageTask['goal']): Promise<ImageAnswer[]> {
    const { mode, imageSet } = this;
    return this.run(
      imageSet.images.map((image, t) => ({ image, term: this.#terms[t], mode, goal: goalOf(t) })),
    );
  }

  async #bound(): Promise<ImageAnswer[]> {
    const { images } = this.imageSet;
    const answers = await this.#ask((t) => ({ rho: 1 / images.length, q: this.lambdas[t] }));
    this.lastBound = answers.reduce((sum, { value }) => sum + value, 0);
    this.dual = Math.max(this.dual, this.lastBound);
    return answers;
  }

  #stepped(answers: readonly ImageAnswer[], mean: Float64Array, step: number): Float64Array[] {
    return this.lambdas.map((lambda, t) => plus(lambda, step, plus(answers[t].p, -1, mean)));
  }

  async #ascentStep(): Promise<Float64Array> {
    const answers = await this.#bound();
    const mean = meanOf(answers);
    const next = this.#stepped(answers, mean, 1 / answers.length);
    const momentum = (1 + Math.sqrt(1 + 4 * this.#momentum * this.#momentum)) / 2;
    const carry = this.method === 'accelerated' ? (this.#momentum - 1) / momentum : 0;
    this.lambdas = next.map((lambda, t) => plus(lambda, carry, plus(lambda, -1, this.#plainLambdas[t])));
    this.#plainLambdas = next;
    this.#momentum = momentum;
    return mean;
  }

  async #admmStep(): Promise<Float64Array> {
    const before = this.#centre;
    if (before === undefined) {
      this.#centre = meanOf(await this.#bound());
      return this.#centre;
    }
    const { images } = this.imageSet;
    const r = this.#penalty;
    const answers = await this.#ask((t) => ({
      rho: 1 / images.length + r,
      q: plus(this.lambdas[t], -r, before),
    }));
    const centre = meanOf(answers);
    this.#centre = centre;
    this.lambdas = this.#stepped(answers, centre, r);
    if (this.#rounds <= TUNING_ROUNDS) {
      const spread = answers.reduce((sum, { p }) => sum + squaredDistance(p, centre), 0);
      const drift = images.length * squaredDistance(centre, before);
      if (spread > 4 * drift) this.#penalty *= 2;
      else if (drift > 4 * spread) this.#penalty /= 2;
    }
    if (this.#rounds === 1 || this.#rounds % BOUND_INTERVAL === 0) await this.#bound();
    return centre;
  }
}
