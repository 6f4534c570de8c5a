import { type Laplacian, laplacian, type Model, train } from 'maxmargin';
import type { Context } from '../worker/messages';
import { type DepthInput, exampleOf, meanError } from './depth-example';
import { type GaussianCrf, predictGaussian, tuneGaussian } from './gaussian-crf';
import { makeScene, type Scene, type Sensor } from './scene';

export interface DepthMap {
  readonly depths: ArrayLike<number>;
  /** The mean absolute error, in centimetres. */
  readonly error: number;
}

/** Both answers, with the edges' weights at a share of what was learned. */
export interface Frame {
  readonly strength: number;
  readonly laplacian: DepthMap;
  readonly gaussian: DepthMap;
}

export type Step =
  | { readonly kind: 'scene'; readonly scene: Scene; readonly readings: DepthMap }
  | { readonly kind: 'pass'; readonly pass: number }
  | ({ readonly kind: 'frame' } & Frame);

interface Models {
  readonly sensor: Sensor;
  readonly laplacian: Model<Laplacian>;
  readonly gaussian: GaussianCrf;
}

/** The rooms on show have seeds from 0, so they are never trained on. With one room, training would skip a step. */
const TRAINING_ROOMS = [-1, -2];
const [TRAINING_WIDTH, SHOWN_WIDTH] = [64, 128];
const STRENGTHS = [0.02, 0.08, 0.16, 0.24, 0.32, 0.42, 0.55, 0.75];
const FRAME_MILLISECONDS = 90;

/** Those of the last sensor, so that another room needs no training. */
let kept: Models | undefined;

async function modelsFor(sensor: Sensor, { signal, report }: Context<Step>): Promise<Models> {
  if (kept?.sensor.noise === sensor.noise && kept.sensor.wild === sensor.wild) return kept;
  const examples = TRAINING_ROOMS.map((seed) => exampleOf(makeScene(seed, TRAINING_WIDTH, sensor)));
  const model = await train(laplacian(), examples, {
    signal,
    onProgress: ({ pass }) => report({ kind: 'pass', pass }),
  });
  kept = { sensor, laplacian: model, gaussian: tuneGaussian(examples) };
  return kept;
}

function weakened(input: DepthInput, strength: number): DepthInput {
  const { data, columns } = input.edgeFeatures;
  return { ...input, edgeFeatures: { data: data.map((likeness) => strength * likeness), columns } };
}

/** Trains both CRFs for the sensor, and reports them cleaning a new room as their edges grow to full strength. */
export async function cleanDepth(
  { room, sensor }: { room: number; sensor: Sensor },
  context: Context<Step>,
): Promise<Frame> {
  const scene = makeScene(room, SHOWN_WIDTH, sensor);
  const scored = (depths: ArrayLike<number>): DepthMap => ({ depths, error: meanError(depths, scene.truth) });
  context.report({ kind: 'scene', scene, readings: scored(scene.readings) });
  const models = await modelsFor(sensor, context);
  const { input } = exampleOf(scene);
  const frameAt = (strength: number): Frame => {
    const graph = weakened(input, strength);
    return {
      strength,
      laplacian: scored(models.laplacian.predict(graph)),
      gaussian: scored(predictGaussian(models.gaussian, graph)),
    };
  };
  for (const strength of STRENGTHS) {
    const shown = new Promise((resolve) => setTimeout(resolve, FRAME_MILLISECONDS));
    context.report({ kind: 'frame', ...frameAt(strength) });
    await shown;
    context.signal.throwIfAborted();
  }
  return frameAt(1);
}
