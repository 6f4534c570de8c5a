import { type Colour, colourOf, showPixels } from '../images/canvas';
import type { Picture } from '../images/picture';
import { attempt } from '../page/attempt';
import { byId, onPress } from '../page/dom';
import { newestOnly } from '../page/newest-only';
import { percent } from '../page/words';
import { WorkerClient } from '../worker/client';
import type { DepthMap, Frame, Step } from './clean-depth';
import { FARTHEST, NEAREST, type Sensor } from './scene';

/** From near to far. The style sheet has the same colours for the key. */
const RAMP = [
  [255, 240, 170],
  [248, 150, 80],
  [200, 66, 110],
  [104, 40, 130],
  [20, 16, 60],
];
const MODELS = ['laplacian', 'gaussian'] as const;

function colourOfDepth(depth: number): Colour {
  const place = Math.min(1, Math.max(0, (depth - NEAREST) / (FARTHEST - NEAREST))) * (RAMP.length - 1);
  const [near, far] = [RAMP[Math.floor(place)], RAMP[Math.ceil(place)]];
  return near.map((level, channel) => level + (far[channel] - level) * (place % 1));
}

function verdict({ laplacian, gaussian }: Frame): string {
  if (laplacian.error.toFixed(1) === gaussian.error.toFixed(1)) return 'Here the two do equally well.';
  const share = laplacian.error / gaussian.error;
  return share < 1
    ? `Here the Laplacian CRF has ${percent(1 - share)} less error than the Gaussian one.`
    : `Here the Gaussian CRF has ${percent(1 - 1 / share)} less error than the Laplacian one.`;
}

class SmoothDemo {
  readonly #worker = new WorkerClient();
  readonly #clean = newestOnly((signal) => this.#run(signal));
  #room = 0;
  #size: Pick<Picture, 'width' | 'height'> = { width: 1, height: 1 };

  start(): void {
    byId('sensor').addEventListener('input', () => this.#update());
    onPress(byId('replay'), () => this.#update());
    onPress(byId('next-room'), () => {
      this.#room++;
      this.#update();
    });
    this.#update();
  }

  #sensor(): Sensor {
    const [noise, wild] = ['noise', 'wild'].map((id) => byId<HTMLInputElement>(id).valueAsNumber);
    return { noise, wild: wild / 100 };
  }

  #update(): void {
    const { noise, wild } = this.#sensor();
    byId('noise-value').textContent = `${noise} cm`;
    byId('wild-value').textContent = percent(wild);
    byId('smooth-verdict').textContent = '';
    attempt(byId('smooth-error'), this.#clean);
  }

  async #run(signal: AbortSignal): Promise<void> {
    const request = { room: this.#room, sensor: this.#sensor() };
    const last = await this.#worker.run('cleanDepth', request, {
      signal,
      onProgress: (step) => this.#show(step),
    });
    this.#show({ kind: 'frame', ...last });
    byId('smooth-progress').textContent = '';
    byId('smooth-verdict').textContent = verdict(last);
  }

  #show(step: Step): void {
    if (step.kind === 'scene') {
      const { picture, truth } = step.scene;
      this.#size = picture;
      showPixels(byId('camera'), picture, (pixel) => colourOf(picture, pixel));
      showPixels(byId('truth'), picture, (pixel) => colourOfDepth(truth[pixel]));
      for (const id of ['readings', ...MODELS]) this.#showMap(id, step.readings);
      for (const id of MODELS) byId(`${id}-error`).textContent = '…';
    } else if (step.kind === 'pass') {
      byId('smooth-progress').textContent = `Training on two other rooms: pass ${step.pass}`;
    } else {
      for (const id of MODELS) this.#showMap(id, step[id]);
      byId('smooth-progress').textContent = `Smoothing at ${percent(step.strength)} of the learned strength`;
    }
  }

  #showMap(id: string, { depths, error }: DepthMap): void {
    showPixels(byId(id), this.#size, (pixel) => colourOfDepth(depths[pixel]));
    byId(`${id}-error`).textContent = `${error.toFixed(1)} cm`;
  }
}

export const startSmooth = (): void => new SmoothDemo().start();
