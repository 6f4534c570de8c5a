import { attempt } from '../page/attempt';
import { byId, element, onPress, refill, say } from '../page/dom';
import { type Line, relabelled } from './line';
import { coloured } from './marked-text';
import type { Notebook } from './notebook';
import { WordPicker } from './word-picker';

/** Labels the spans of one line. */
export class Editor {
  readonly #picker = new WordPicker(byId('words'), () => this.#showHint());
  #line: Line | undefined;

  /** `onChange` gets the line if its spans changed, and nothing if only the labels did. */
  constructor(
    private readonly notebook: Notebook,
    private readonly onChange: (line?: Line) => void,
  ) {
    byId('labelling').addEventListener('keydown', (event) => this.#onKey(event));
    byId('new-label').addEventListener('submit', (event) => {
      event.preventDefault();
      attempt(byId('label-error'), async () => this.#addLabel());
    });
    onPress(byId('drop-labels'), () => {
      notebook.dropUnusedLabels();
      onChange();
      this.focus();
    });
  }

  show(line: Line | undefined): void {
    const { labels, unusedLabels } = this.notebook;
    this.#line = line;
    this.#picker.show(line, labels);
    refill(byId('labels'), [
      ...labels.map((label, index) => coloured(this.#labelButton(label, index + 1), label, labels)),
      this.#labelButton(null, 0),
    ]);
    byId('drop-labels').hidden = unusedLabels.length === 0;
  }

  focus(): void {
    this.#picker.focus();
  }

  #labelButton(label: string | null, key: number): HTMLButtonElement {
    const className = label === null ? 'label none' : 'label';
    const button = element('button', { type: 'button', className }, label ?? 'No label');
    if (key <= 9) {
      button.ariaKeyShortcuts = String(key);
      button.prepend(element('kbd', { ariaHidden: 'true' }, String(key)));
    }
    button.onclick = () => this.#apply(label);
    return button;
  }

  #onKey(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const isErasing = ['0', 'Backspace', 'Delete'].includes(event.key);
    const label = isErasing ? null : this.notebook.labels[Number(event.key) - 1];
    if (label === undefined) return;
    event.preventDefault();
    this.#apply(label);
  }

  #addLabel(): void {
    const field = byId<HTMLInputElement>('label-name');
    const label = field.value.trim();
    if (label === '') throw new Error('Type a name for the label first.');
    this.notebook.addLabel(label);
    field.value = '';
    if (this.#picker.selection) this.#apply(label);
    else this.onChange();
  }

  #apply(label: string | null): void {
    const [line, target] = [this.#line, this.#picker.target];
    if (line === undefined || target === undefined) {
      byId('selection').textContent = 'Select some words first, and then their label.';
      return;
    }
    line.spans = relabelled(line, ...target, label);
    if (line.state === 'guessed') line.state = 'draft';
    this.#picker.deselect();
    this.onChange(line);
    this.#picker.focus({ preventScroll: true });
  }

  #showHint(): void {
    const [line, selection] = [this.#line, this.#picker.selection];
    let hint = 'Press a word, or the first and last of several, and then a label.';
    if (line && selection) {
      const words = line.text.slice(line.tokens[selection[0]].start, line.tokens[selection[1]].end);
      hint = `Now ${this.notebook.labels.length > 0 ? 'choose' : 'name'} a label for “${words}”.`;
    }
    say(byId('selection'), hint);
  }
}
