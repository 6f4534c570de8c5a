import type { Matrix } from 'maxmargin';

/** Red, green, blue and alpha for each pixel in row order, as in `ImageData`. */
export interface Picture {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8ClampedArray<ArrayBuffer>;
}

/** For each edge and scale, exp(−colour distance / scale): 1 within a surface, and near 0 across a contour. */
export function likenesses(
  { data: pixels }: Picture,
  edges: Uint32Array,
  scales: readonly number[],
): Matrix<Float32Array> {
  const data = new Float32Array((edges.length / 2) * scales.length);
  for (let end = 0, cell = 0; end < edges.length; end += 2) {
    let squares = 0;
    for (let channel = 0; channel < 3; channel++)
      squares += (pixels[4 * edges[end] + channel] - pixels[4 * edges[end + 1] + channel]) ** 2;
    for (const scale of scales) data[cell++] = Math.exp(-Math.sqrt(squares) / scale);
  }
  return { data, columns: scales.length };
}
