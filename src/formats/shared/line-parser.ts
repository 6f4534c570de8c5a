import { Lines } from '../../base/lines';
import type { LineParser } from '../format';

/** What a parser emits for a whole text, parsed as it is pulled. */
export function* parseLines<Item>(
  text: string,
  open: (emit: (item: Item) => void) => LineParser,
): Generator<Item> {
  const items: Item[] = [];
  const parser = open((item) => items.push(item));
  const lines = new Lines(text);
  for (let line = lines.next(); line !== undefined; line = lines.next()) {
    parser.add(line, lines.number);
    if (items.length === 0) continue;
    for (let i = 0; i < items.length; i++) yield items[i];
    while (items.length > 0) items.pop();
  }
  parser.end?.();
  yield* items;
}

/**
 * A parser that is chosen by the opening of a file: the lines up to the one for which `isEnough` holds, or else all.
 * It then gets every line, from the first.
 */
export function afterOpening(
  isEnough: (line: string, number: number) => boolean,
  open: (opening: string) => LineParser,
): LineParser {
  const held: string[] = [];
  let parser: LineParser | undefined;
  function start(): LineParser {
    parser = open(held.join('\n'));
    for (const [index, line] of held.splice(0).entries()) parser.add(line, index + 1);
    return parser;
  }
  return {
    add(line, number) {
      if (parser) return parser.add(line, number);
      held.push(line);
      if (isEnough(line, number)) start();
    },
    end: () => (parser ?? start()).end?.(),
  };
}
