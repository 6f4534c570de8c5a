import type { Progress, Report } from 'maxmargin';
import { element } from './dom';
import { percent } from './words';

/** A small job ends within one frame, so each pass stays on show for a share of this time. */
const REPLAY_MILLISECONDS = 900;
const SLOWEST_PASS = 90;
/** The scale is logarithmic, and the bars meet at a gap of about 0.3%. */
const DECADES = 2.5;

/** Shows the duality gap as the space between two bars, which close pass by pass. */
export class GapMeter {
  readonly #bar = element('div', {
    className: 'gap-bar',
    role: 'meter',
    ariaLabel: 'Duality gap, in percent',
  });
  readonly #gap = element('strong');
  readonly #dual = element('span');
  readonly #primal = element('span');
  readonly #verdict = element('p', { className: 'hint verdict', role: 'status' });
  #seconds = 0;
  #frames: (() => void)[] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(parent: HTMLElement) {
    const bounds = element('div', { className: 'gap-bounds' }, this.#dual, this.#primal);
    parent.append(element('p', { className: 'gap-figure' }, this.#gap), this.#bar, bounds, this.#verdict);
  }

  reset(message: string): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#frames = [];
    this.#draw({ pass: 0, seconds: 0, primal: null, dual: null, gap: null });
    this.#verdict.textContent = message;
  }

  add(progress: Progress): void {
    this.#seconds = progress.seconds;
    if (progress.gap !== null) this.#queue(() => this.#draw(progress));
  }

  finish(report: Report): void {
    const seconds = this.#seconds;
    const time = seconds < 1 ? `${Math.ceil(1000 * seconds)} ms` : `${seconds.toFixed(1)} s`;
    this.#queue(() => {
      this.#draw({ ...report, pass: report.passes, seconds });
      this.#verdict.textContent =
        report.stop === 'converged'
          ? `Trained in ${time}. The gap proves that the model is this close to the optimum.`
          : `Stopped after ${time}, at the limit of passes.`;
    });
  }

  #queue(frame: () => void): void {
    this.#frames.push(frame);
    if (this.#timer === undefined) this.#play();
  }

  #play(): void {
    const frame = this.#frames.shift();
    frame?.();
    const wait = Math.min(SLOWEST_PASS, REPLAY_MILLISECONDS / (3 * this.#frames.length));
    this.#timer = frame && setTimeout(() => this.#play(), wait);
  }

  #draw({ pass, primal, dual, gap }: Progress): void {
    const shown = Math.min(1, Math.max(0, gap ?? 1));
    this.#bar.style.setProperty('--open', String(Math.max(0, 1 + Math.log10(shown) / DECADES) ** 2));
    this.#bar.ariaValueNow = (100 * shown).toFixed(2);
    this.#gap.textContent = gap === null ? 'No gap yet' : `Gap ${percent(gap, 2)} after pass ${pass}`;
    this.#dual.textContent = `lower bound ${dual?.toPrecision(4) ?? '–'}`;
    this.#primal.textContent = `objective ${primal?.toPrecision(4) ?? '–'}`;
  }
}
