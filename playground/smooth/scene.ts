// Made-up rooms: what a camera sees, how far each pixel truly is, and what a poor depth sensor reads.
import type { Picture } from '../images/picture';
import { normal, randomNumbers } from '../images/random';

/** In centimetres. */
export const [NEAREST, FARTHEST] = [100, 500];

export interface Sensor {
  /** The standard deviation of an ordinary reading, in centimetres. */
  readonly noise: number;
  /** The share of readings that are wild: anywhere in the sensor's range. */
  readonly wild: number;
}

export interface Scene {
  readonly picture: Picture;
  readonly truth: Float64Array;
  readonly readings: Float64Array;
}

interface Surface {
  readonly colour: readonly number[];
  /** `Infinity` beside the surface. Coordinates are shares of the picture's width and height. */
  depthAt(x: number, y: number): number;
}

const COLOURS = [
  [214, 96, 77],
  [232, 178, 74],
  [92, 160, 112],
  [78, 134, 196],
  [150, 108, 180],
  [226, 140, 160],
];
const HORIZON = 0.62;
const CAMERA_NOISE = 4;
const floorDepth = (y: number): number => 460 - (330 * (y - HORIZON)) / (1 - HORIZON);

const ROOM: readonly Surface[] = [
  { colour: [222, 216, 204], depthAt: () => 460 },
  { colour: [150, 122, 98], depthAt: (_, y) => (y < HORIZON ? Infinity : floorDepth(y)) },
];

/** Balls and boxes that stand on the floor. */
function furniture(random: () => number): Surface[] {
  return COLOURS.map((colour, index) => {
    const middle = 0.08 + (0.84 * (index + random())) / COLOURS.length;
    const [foot, half, height] = [0.68 + 0.28 * random(), 0.06 + 0.06 * random(), 0.25 + 0.4 * random()];
    const isBall = random() < 0.45;
    const depthAt = (x: number, y: number): number => {
      const across = (x - middle) / half;
      if (!isBall) return Math.abs(across) < 1 && y < foot && y > foot - height ? floorDepth(foot) : Infinity;
      const offCentre = Math.hypot(across, (foot - y) / ((4 / 3) * half) - 1);
      return offCentre < 1 ? floorDepth(foot) - 10 - 25 * Math.sqrt(1 - offCentre ** 2) : Infinity;
    };
    return { colour, depthAt };
  });
}

/** The room depends on the seed alone. */
export function makeScene(seed: number, width: number, { noise, wild }: Sensor): Scene {
  const height = (3 * width) / 4;
  const random = randomNumbers(seed);
  const surfaces = [...ROOM, ...furniture(random)];
  const data = new Uint8ClampedArray(4 * width * height).fill(255);
  const truth = new Float64Array(width * height).map((_, pixel) => {
    const depths = surfaces.map(({ depthAt }) =>
      depthAt((pixel % width) / width, Math.floor(pixel / width) / height),
    );
    const depth = Math.min(...depths);
    const { colour } = surfaces[depths.indexOf(depth)];
    for (const [channel, level] of colour.entries())
      data[4 * pixel + channel] = level + CAMERA_NOISE * normal(random);
    return depth;
  });
  const readings = truth.map((depth) => {
    const [ordinary, anywhere] = [depth + noise * normal(random), NEAREST + (FARTHEST - NEAREST) * random()];
    return random() < wild ? anywhere : ordinary;
  });
  return { picture: { width, height, data }, truth, readings };
}
