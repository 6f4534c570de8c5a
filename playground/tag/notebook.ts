import { count } from '../page/words';
import type { Learned } from './learn-spans';
import { type Line, labelsOf, MAX_LABELS, MAX_LINES } from './line';

/** The lines and labels that the user is working on. */
export class Notebook {
  /** Once there is a model, those that are not labelled stand in order of uncertainty. */
  lines: readonly Line[] = [];
  labels: readonly string[] = [];

  get labelled(): Line[] {
    return this.lines.filter(({ state }) => state === 'labelled');
  }

  get unlabelled(): Line[] {
    return this.lines.filter(({ state }) => state !== 'labelled');
  }

  get unusedLabels(): string[] {
    const used = labelsOf(this.lines);
    return this.labels.filter((label) => !used.includes(label));
  }

  /** Past a limit it throws, and nothing changes. */
  add(added: readonly Line[], { replace }: { replace: boolean }): void {
    const lines = [...added, ...(replace ? [] : this.lines)];
    if (lines.length > MAX_LINES)
      throw new Error(
        `That would make ${count(lines.length, 'line')}, and the playground takes ${MAX_LINES}.`,
      );
    this.#setLabels([...(replace ? [] : this.labels), ...labelsOf(added)]);
    this.lines = lines;
  }

  /** It goes to the top of the labelled lines. */
  accept(line: Line): void {
    line.state = 'labelled';
    this.lines = [line, ...this.lines.filter((other) => other !== line)];
  }

  remove(line: Line): void {
    this.lines = this.lines.filter((other) => other !== line);
  }

  addLabel(label: string): void {
    this.#setLabels([...this.labels, label]);
  }

  dropUnusedLabels(): void {
    const unused = this.unusedLabels;
    this.labels = this.labels.filter((label) => !unused.includes(label));
  }

  /** Takes a model's view of `asked`, the lines that were unlabelled when it was trained. Drafts keep their spans. */
  takeGuesses(asked: readonly Line[], guesses: Learned['guesses']): void {
    for (const { index, spans } of guesses) if (asked[index].state === 'guessed') asked[index].spans = spans;
    this.lines = [...guesses.map(({ index }) => asked[index]), ...this.labelled];
  }

  forgetGuesses(): void {
    for (const line of this.lines) if (line.state === 'guessed') line.spans = [];
  }

  #setLabels(labels: readonly string[]): void {
    const distinct = [...new Set(labels)];
    if (distinct.length > MAX_LABELS)
      throw new Error(
        `That would make ${count(distinct.length, 'label')}, and the playground takes ${MAX_LABELS}.`,
      );
    this.labels = distinct;
  }
}
