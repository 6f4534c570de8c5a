import type { Span } from 'maxmargin';
import { element } from '../page/dom';

/** Steps of the golden angle keep any number of hues apart. */
export function coloured<T extends HTMLElement>(target: T, label: string, labels: readonly string[]): T {
  target.style.setProperty('--hue', String((210 + 137.5 * labels.indexOf(label)) % 360));
  return target;
}

/** A span's content on its label's colour, with the label's name after it. */
export const mark = (label: string, labels: readonly string[], ...content: (Node | string)[]): HTMLElement =>
  coloured(element('mark', {}, ...content, element('small', {}, ` ${label}`)), label, labels);

/** The text with its spans marked. `show` renders the stretch between two offsets. */
export function markedText(
  text: string,
  spans: readonly Span[],
  labels: readonly string[],
  show = (start: number, end: number): (Node | string)[] => [text.slice(start, end)],
): (Node | string)[] {
  const parts = spans.flatMap(({ start, end, label }, index) => [
    ...show(spans[index - 1]?.end ?? 0, start),
    mark(label, labels, ...show(start, end)),
  ]);
  return [...parts, ...show(spans.at(-1)?.end ?? 0, text.length)];
}
