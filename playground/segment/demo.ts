import { colourOf, showPixels } from '../images/canvas';
import { attempt } from '../page/attempt';
import { byId, onPress, setEnabled } from '../page/dom';
import { GapMeter } from '../page/gap-meter';
import { newestOnly } from '../page/newest-only';
import { percent } from '../page/words';
import { WorkerClient } from '../worker/client';
import type { Cut } from './cut-out';
import { BACKGROUND, type Board, OBJECT, paint, UNMARKED } from './marks';
import { Pen } from './pen';
import { sample } from './sample';
import { watchPictures } from './sources';

const BRUSHES: Readonly<Record<string, number>> = {
  object: OBJECT,
  background: BACKGROUND,
  eraser: UNMARKED,
};
/** By mark. The style sheet has the same two for the brushes' buttons. */
const INKS = [
  [32, 28, 92],
  [255, 232, 64],
];
const CLEAR = [0, 0, 0, 0];
const UNDO_STEPS = 100;

class SegmentDemo {
  readonly #worker = new WorkerClient();
  readonly #meter = new GapMeter(byId('segment-gap'));
  readonly #learn = newestOnly((signal) => this.#train(signal));
  readonly #canvas = byId<HTMLCanvasElement>('scribbles');
  #board = sample();
  #history: Int8Array[] = [];
  #cut: Cut | undefined;

  start(): void {
    const brush = (): number =>
      BRUSHES[(byId('brushes').querySelector(':checked') as HTMLInputElement).value];
    new Pen(byId('easel'), this.#canvas, {
      down: () => this.#remember(),
      draw: (from, to) => {
        paint(this.#board.marks, from, to, brush());
        this.#showMarks();
      },
      up: () => this.#update(),
    });
    onPress(byId('undo'), () => {
      this.#board.marks.data.set(this.#history.pop() as Int8Array);
      this.#update();
    });
    onPress(byId('clear'), () => {
      this.#remember();
      this.#board.marks.data.fill(UNMARKED);
      this.#update();
    });
    byId('use-edges').addEventListener('change', () => this.#showCut());
    watchPictures((board) => this.#use(board));
    this.#use(this.#board);
  }

  #use(board: Board): void {
    const { picture } = board;
    [this.#board, this.#history, this.#cut] = [board, [], undefined];
    byId('segment-demo').style.setProperty('--aspect', String(picture.width / picture.height));
    showPixels(byId('picture'), picture, (pixel) => colourOf(picture, pixel));
    this.#showCut();
    this.#update();
  }

  #remember(): void {
    this.#history = [...this.#history.slice(1 - UNDO_STEPS), this.#board.marks.data.slice()];
  }

  #update(): void {
    this.#showMarks();
    setEnabled(byId('undo'), this.#history.length > 0);
    attempt(byId('segment-error'), this.#learn, () => this.#meter.reset(''));
  }

  async #train(signal: AbortSignal): Promise<void> {
    const { picture, marks } = this.#board;
    const missing = ['object', 'background'].filter((name) => !marks.data.includes(BRUSHES[name]));
    if (missing.length > 0) {
      this.#meter.reset('Training starts when both brushes have been used.');
      this.#cut = undefined;
      this.#showCut();
      byId('cut-note').textContent = `Scribble on the ${missing.join(' and on the ')}.`;
      return;
    }
    this.#meter.reset('Training…');
    this.#cut = await this.#worker.run(
      'cutOut',
      { picture, marks: marks.data },
      { signal, onProgress: (progress) => this.#meter.add(progress) },
    );
    this.#meter.finish(this.#cut.report);
    this.#showCut();
  }

  #showMarks(): void {
    const { marks } = this.#board;
    showPixels(this.#canvas, marks, (pixel) => INKS[marks.data[pixel]] ?? CLEAR);
  }

  #showCut(): void {
    const { picture } = this.#board;
    const mask = this.#cut?.[byId<HTMLInputElement>('use-edges').checked ? 'withEdges' : 'pixelsAlone'];
    showPixels(byId('cut'), picture, (pixel) =>
      mask?.[pixel] === OBJECT ? colourOf(picture, pixel) : CLEAR,
    );
    const share = mask && mask.filter((mark) => mark === OBJECT).length / mask.length;
    byId('cut-note').textContent =
      share === undefined ? '' : `The object covers ${percent(share, 1)} of the picture.`;
  }
}

export const startSegment = (): void => new SegmentDemo().start();
