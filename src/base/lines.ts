const BYTE_ORDER_MARK = 0xfeff;

/** CR CR LF is what a CRLF file becomes when Windows writes it again in text mode. */
export const withLineFeeds = (text: string): string =>
  text.includes('\r') ? text.replace(/\r\r?\n|\r/g, '\n') : text;

/** Files that were joined have a mark at the start of each. Further down, one that fills a cell is a token. */
export const withoutMarks = (line: string, number: number): string =>
  line.charCodeAt(0) !== BYTE_ORDER_MARK
    ? line
    : line.replace(number === 1 ? /^\uFEFF+/ : /^\uFEFF+(?![\uFEFF \t])/, '');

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
    return withoutMarks(text.slice(offset, end), this.number);
  }
}
