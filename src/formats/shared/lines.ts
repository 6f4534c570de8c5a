const BYTE_ORDER_MARK = 0xfeff;

/** CR CR LF is what a CRLF file becomes when Windows writes it again in text mode. */
export const withLineFeeds = (text: string): string =>
  text.includes('\r') ? text.replace(/\r\r?\n|\r/g, '\n') : text;

/** Files that were joined have a mark at the start of each. Further down, one that fills a cell is a token. */
const withoutMarks = (line: string, number: number): string =>
  line.replace(number === 1 ? /^\uFEFF+/ : /^\uFEFF+(?![\uFEFF \t])/, '');

/** A cursor over the lines of a text, whichever system ended them, without byte-order marks. */
export class Lines {
  /** The number of the line last returned. */
  number: number;
  private readonly text: string;
  private offset = 0;

  constructor(text: string, firstLine = 1) {
    this.text = withLineFeeds(text);
    this.number = firstLine - 1;
  }

  /** The next line without its ending, or `undefined` after the last. */
  next(): string | undefined {
    const { text, offset } = this;
    if (offset >= text.length) return undefined;
    const newline = text.indexOf('\n', offset);
    const end = newline < 0 ? text.length : newline;
    this.offset = end + 1;
    this.number++;
    const line = text.slice(offset, end);
    return text.charCodeAt(offset) === BYTE_ORDER_MARK ? withoutMarks(line, this.number) : line;
  }
}

/** Is given the lines of a file one by one, so that it serves a whole text and a stream alike. */
export interface LineParser {
  add(line: string, number: number): void;
  end?(): void;
}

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
