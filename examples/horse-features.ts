// Reads the Weizmann horses (Borenstein and Ullman, 2002), and describes their pixels and edges as matrices.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Matrix } from 'maxmargin';
import { PNG } from 'pngjs';

/** Position is interpolated between so many points along each side. */
const KNOTS = 6;
const COLOUR_FEATURES = 7;
const CONTRASTS = [4, 16, 64];

export function readHorse(folder: string, number: number): { image: PNG; mask: Int32Array } {
  const read = (kind: string): PNG =>
    PNG.sync.read(readFileSync(join(folder, kind, `horse${String(number).padStart(3, '0')}.png`)));
  const { data } = read('masks');
  return { image: read('images'), mask: new Int32Array(data.length / 4).map((_, at) => data[4 * at] >> 7) };
}

/** The log share of each pixel's coarse colour among the pixels of a region, which is given in units of the sides. */
function colourShares(
  { width, height, data }: PNG,
  holds: (x: number, y: number) => boolean,
): (at: number) => number {
  const bin = (at: number): number =>
    ((data[4 * at] >> 5) << 6) | ((data[4 * at + 1] >> 5) << 3) | (data[4 * at + 2] >> 5);
  const counts = new Float64Array(512);
  for (let at = 0; at < width * height; at++)
    if (holds((at % width) / width, Math.floor(at / width) / height)) counts[bin(at)]++;
  const total = counts.reduce((sum, count) => sum + count);
  return (at) => Math.log(counts[bin(at)] / total + 0.001) / 3 + 1.5;
}

/** A pixel's colour, how common that is at the rim and in the middle of this image, and where the pixel lies. */
export function pixelFeatures(image: PNG): Matrix {
  const { width, height } = image;
  const columns = COLOUR_FEATURES + KNOTS * KNOTS;
  const data = new Float32Array(width * height * columns);
  const regions = [
    colourShares(image, (x, y) => Math.abs(x - 0.5) > 0.44 || Math.abs(y - 0.5) > 0.44),
    colourShares(image, (x, y) => Math.abs(x - 0.5) < 0.15 && Math.abs(y - 0.45) < 0.1),
    colourShares(image, () => true),
  ];
  for (let at = 0; at < width * height; at++) {
    const [r, g, b] = [0, 1, 2].map((channel) => image.data[4 * at + channel] / 255);
    const brightness = (r + g + b) / 1.5 - 1;
    data.set(
      [brightness, brightness ** 2, 4 * (r - g), 4 * (g - b), ...regions.map((share) => share(at))],
      at * columns,
    );
    const [x, y] = [(at % width) / width, Math.floor(at / width) / height].map(
      (place) => place * (KNOTS - 1),
    );
    for (const i of [Math.floor(x), Math.floor(x) + 1]) {
      for (const j of [Math.floor(y), Math.floor(y) + 1])
        data[at * columns + COLOUR_FEATURES + j * KNOTS + i] = (1 - Math.abs(x - i)) * (1 - Math.abs(y - j));
    }
  }
  return { data, columns };
}

/** How alike the two ends of each edge are in colour, at several scales: 1 if equal, and towards 0 across a contour. */
export function edgeFeatures({ data: pixels }: PNG, ends: Uint32Array): Matrix {
  const data = new Float32Array((ends.length / 2) * CONTRASTS.length);
  for (let at = 0, row = 0; at < ends.length; at += 2) {
    const change = (channel: number): number =>
      pixels[4 * ends[at] + channel] - pixels[4 * ends[at + 1] + channel];
    const distance = Math.hypot(change(0), change(1), change(2));
    for (const scale of CONTRASTS) data[row++] = Math.exp(-distance / scale);
  }
  return { data, columns: CONTRASTS.length };
}
