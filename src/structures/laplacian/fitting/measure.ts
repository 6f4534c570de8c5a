// What `direct` asks about an image at some parameters. The answer depends on nothing else, so it may be found anywhere.
//
// The error L of the MAP is a step function of the weights in the energy E. Its slope is taken from
//   L_ε = [min (E + ε·L) − min E]/ε,
// which tends to L as ε falls (McAllester, Hazan and Keshet, 2010). To add ε·L is to make the truth one more estimate,
// so two MAPs give the gradient by all weights. L_ε could also be lowered by just weakening E where the MAP is wrong. So ε is a
// share of the typical trust there, and the gradient allows for that.

import type { Run, Task } from '../../../base/executor';
import type { Pacer } from '../../../base/pacer';
import { ImageSet, type Prediction } from './image-set';
import { dot, type Image, type Parameters, plus } from './problem';

/** ε as a share of that trust. */
const PULL = 0.1;
const IMAGES_PER_JOB = 8;

interface Question extends Parameters {
  readonly wantsSlopes: boolean;
}

/** A question about the images under the keys 0 to `count` − 1. Each is a member of its own, so that it travels once. */
interface Job extends Question, Record<number, Image> {
  readonly count: number;
}

export interface Measurement extends Pick<Prediction, 'error' | 'gradient' | 'lead' | 'roughness'> {
  /** If wanted, the gradient of L_ε by log β and then by γ. */
  readonly slopes?: Float64Array;
}

async function measureOne(image: Image, parameters: Question, imageSet: ImageSet): Promise<Measurement> {
  await imageSet.load([image]);
  const map = await imageSet.predict(0, parameters);
  const { error, gradient, lead, roughness } = map;
  if (!parameters.wantsSlopes || error === 0) return { error, gradient, lead, roughness };
  const epsilon = PULL * map.trust;
  const pulled = await imageSet.predict(0, parameters, epsilon);
  const { beta } = parameters;
  const rougher = plus(pulled.roughness, -1, roughness);
  const rise = lead - pulled.lead + dot(beta, rougher);
  const byGamma = plus(plus(pulled.energyGradient, -1, map.energyGradient), -rise, map.trustGradient);
  const slopes = Float64Array.of(...rougher.map((value, j) => value * beta[j]), ...byGamma);
  return { error, gradient, lead, roughness, slopes: slopes.map((value) => value / epsilon) };
}

/** `imageSet` is scratch space, whose images are replaced. */
export async function measureImage(job: Job, imageSet: ImageSet): Promise<Measurement[]> {
  const answers: Measurement[] = [];
  for (let t = 0; t < job.count; t++) answers.push(await measureOne(job[t], job, imageSet));
  return answers;
}

export const MEASURE_IMAGE: Task<Job, Measurement[]> = 'measureImage';

/** Measures some images, and answers in their order. */
export type Measure = (
  images: readonly Image[],
  parameters: Parameters,
  wantsSlopes?: boolean,
) => Promise<Measurement[]>;

const NO_JOB = { theta: new Float64Array(0), beta: new Float64Array(0), wantsSlopes: false, count: 0 };

/**
 * With a `run`, a batch is one job for each worker, since a part takes hardly longer than a message. Beside threads the
 * caller does the last of those jobs itself, and the threads start at once, while it has yet to read the examples.
 */
export function measurer(pacer: Pacer, run?: Run): Measure {
  const scratch = new ImageSet(pacer);
  for (let thread = 1; run?.poll && thread < run.workers; thread++)
    run.perform(MEASURE_IMAGE, NO_JOB).catch(() => {});
  return async (images, { theta, beta, gamma }, wantsSlopes = false) => {
    const share = Math.ceil(images.length / (run?.workers ?? 1));
    const size = Math.min(IMAGES_PER_JOB, share);
    const answers: (Measurement[] | Promise<Measurement[]>)[] = [];
    for (let first = 0; first < images.length; first += size) {
      const some = images.slice(first, first + size);
      const shared: Record<number, Image> = { ...some };
      const job = { theta, beta, gamma, wantsSlopes, count: some.length };
      const measureHere = (): Promise<Measurement[]> => measureImage({ ...job, ...shared }, scratch);
      if (run === undefined) answers.push(await measureHere());
      else if (run.poll && size === share && first + size >= images.length) answers.push(measureHere());
      else answers.push(run.perform(MEASURE_IMAGE, job, { shared }));
    }
    return (await Promise.all(answers)).flat();
  };
}
