import { element, refill } from '../page/dom';
import type { Line } from './line';
import { markedText } from './marked-text';

/**
 * A line whose words are buttons, of which a run can be selected. Pressing a word selects it, pressing another
 * stretches the selection to there, and pressing a selected one lets go. A mouse can also drag, and Shift with an
 * arrow key stretches too. Only one word is a tab stop.
 */
export class WordPicker {
  #line: Line | undefined;
  #words: HTMLButtonElement[] = [];
  #cursor = 0;
  #ends: readonly [number, number] | undefined;
  #dragFrom: number | undefined;

  constructor(
    private readonly parent: HTMLElement,
    private readonly onSelect: () => void,
  ) {
    parent.addEventListener('keydown', (event) => this.#onKey(event));
    addEventListener('pointerup', () => {
      this.#dragFrom = undefined;
    });
  }

  /** The first and last selected token. */
  get selection(): readonly [number, number] | undefined {
    return this.#ends && [Math.min(...this.#ends), Math.max(...this.#ends)];
  }

  /** What a label goes to: the selection, or else the word that has the focus. */
  get target(): readonly [number, number] | undefined {
    const hasFocus = this.#words[this.#cursor] === document.activeElement;
    return this.selection ?? (hasFocus ? [this.#cursor, this.#cursor] : undefined);
  }

  show(line: Line | undefined, labels: readonly string[]): void {
    const hadFocus = this.parent.contains(document.activeElement);
    if (line !== this.#line) [this.#line, this.#cursor, this.#ends] = [line, 0, undefined];
    const { text = '', tokens = [], spans = [] } = line ?? {};
    this.#words = tokens.map(({ text: word, start }, index) => {
      const label = spans.find((span) => span.start <= start && start < span.end)?.label;
      return this.#word(index, word, label);
    });
    const wordsBetween = (from: number, to: number): (Node | string)[] =>
      tokens.flatMap(({ start, end }, index) => (start >= from && end <= to ? [this.#words[index]] : []));
    refill(this.parent, markedText(text, spans, labels, wordsBetween));
    this.#select(this.#ends);
    if (hadFocus) this.focus({ preventScroll: true });
  }

  focus(options?: FocusOptions): void {
    this.#words[this.#cursor]?.focus(options);
  }

  deselect(): void {
    this.#select(undefined);
  }

  #word(index: number, text: string, label: string | undefined): HTMLButtonElement {
    const ariaLabel = label === undefined ? text : `${text}, ${label}`;
    const word = element('button', { type: 'button', className: 'word', ariaLabel }, text);
    word.onfocus = () => {
      this.#cursor = index;
      this.#select(this.#ends);
    };
    word.onclick = () =>
      this.#select(this.#isSelected(index) ? undefined : [this.#ends?.[0] ?? index, index]);
    word.onpointerdown = () => {
      this.#dragFrom = index;
    };
    word.onpointerenter = ({ buttons }) => {
      if (buttons === 1 && this.#dragFrom !== undefined) this.#select([this.#dragFrom, index]);
    };
    return word;
  }

  #isSelected(index: number): boolean {
    const { selection } = this;
    return selection !== undefined && selection[0] <= index && index <= selection[1];
  }

  #select(ends: readonly [number, number] | undefined): void {
    this.#ends = ends;
    for (const [index, word] of this.#words.entries()) {
      word.ariaPressed = String(this.#isSelected(index));
      word.tabIndex = index === this.#cursor ? 0 : -1;
    }
    this.onSelect();
  }

  #onKey(event: KeyboardEvent): void {
    if (event.key === 'Escape') this.deselect();
    const from = this.#cursor;
    const forward = this.parent.matches(':dir(rtl)') ? -1 : 1;
    const moves = {
      ArrowLeft: from - forward,
      ArrowRight: from + forward,
      Home: 0,
      End: this.#words.length - 1,
    };
    const to = (moves as Record<string, number | undefined>)[event.key];
    if (to === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    if (this.#words[to] === undefined) return;
    this.#words[to].focus();
    if (event.shiftKey) this.#select([this.#ends?.[0] ?? from, to]);
  }
}
