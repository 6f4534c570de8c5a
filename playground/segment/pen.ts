import type { Point } from './marks';

export interface PenListener {
  down(): void;
  draw(from: Point, to: Point): void;
  up(): void;
}

const DIRECTIONS: Readonly<Record<string, Point | undefined>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
/** In pixels of the picture, without and with Shift. */
const [STEP, STRIDE] = [4, 16];

/** Turns a mouse, a finger or the keyboard into strokes, in the pixels of `canvas`, which fills `surface`. */
export class Pen {
  /** Where the keyboard's pen is, in shares of the sides. */
  #place: Point = [0.5, 0.5];
  /** What holds the pen down: a pointer's id, or the keyboard. */
  #holder: number | 'keyboard' | undefined;

  constructor(
    private readonly surface: HTMLElement,
    private readonly canvas: HTMLCanvasElement,
    private readonly listener: PenListener,
  ) {
    surface.onpointerdown = (event) => {
      if (event.button !== 0 || !event.isPrimary) return;
      this.lift();
      surface.setPointerCapture(event.pointerId);
      this.#moveTo(this.#placeOf(event));
      this.#lower(event.pointerId);
    };
    surface.onpointermove = (event) => {
      if (event.pointerId === this.#holder) this.#moveTo(this.#placeOf(event));
    };
    surface.addEventListener('lostpointercapture', () => this.lift());
    surface.onkeydown = (event) => this.#onKey(event);
    surface.onblur = () => this.lift();
    this.#moveTo(this.#place);
  }

  lift(): void {
    if (this.#holder === undefined) return;
    this.#holder = undefined;
    this.surface.classList.remove('drawing');
    this.listener.up();
  }

  #lower(holder: number | 'keyboard'): void {
    this.#holder = holder;
    this.surface.classList.add('drawing');
    this.listener.down();
    this.#moveTo(this.#place);
  }

  #placeOf({ clientX, clientY }: PointerEvent): Point {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height];
  }

  #moveTo(place: Point): void {
    const inPixels = ([x, y]: Point): Point => [x * this.canvas.width, y * this.canvas.height];
    if (this.#holder !== undefined) this.listener.draw(inPixels(this.#place), inPixels(place));
    this.#place = place;
    this.surface.style.setProperty('--x', String(place[0]));
    this.surface.style.setProperty('--y', String(place[1]));
  }

  #onKey(event: KeyboardEvent): void {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const direction = DIRECTIONS[event.key];
    if (direction !== undefined) {
      const step = event.shiftKey ? STRIDE : STEP;
      const along = (axis: number, side: number): number =>
        Math.min(1, Math.max(0, this.#place[axis] + (direction[axis] * step) / side));
      this.#moveTo([along(0, this.canvas.width), along(1, this.canvas.height)]);
    } else if (event.key === ' ' || event.key === 'Enter') {
      if (!event.repeat) this.#holder === undefined ? this.#lower('keyboard') : this.lift();
    } else return;
    event.preventDefault();
  }
}
