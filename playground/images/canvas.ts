import type { Picture } from './picture';

export type Colour = ArrayLike<number>;

/** Draws on a canvas of its own, and gives the pixels. */
export function drawn(
  width: number,
  height: number,
  draw: (context: OffscreenCanvasRenderingContext2D) => void,
): Picture {
  const context = new OffscreenCanvas(width, height).getContext('2d') as OffscreenCanvasRenderingContext2D;
  draw(context);
  return { width, height, data: context.getImageData(0, 0, width, height).data };
}

/** Fills the canvas with a colour for each pixel. A colour without alpha is opaque. */
export function showPixels(
  canvas: HTMLCanvasElement,
  { width, height }: Pick<Picture, 'width' | 'height'>,
  colourAt: (pixel: number) => Colour,
): void {
  const image = new ImageData(width, height);
  image.data.fill(255);
  for (let pixel = 0; pixel < width * height; pixel++) image.data.set(colourAt(pixel), 4 * pixel);
  Object.assign(canvas, { width, height });
  canvas.getContext('2d')?.putImageData(image, 0, 0);
}

export const colourOf = ({ data }: Picture, pixel: number): Colour => data.subarray(4 * pixel, 4 * pixel + 4);
