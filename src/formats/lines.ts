/** CR CR LF is what a CRLF file becomes when Windows writes it again in text mode. */
export const withLineFeeds = (text: string): string =>
  text.includes('\r') ? text.replace(/\r\r?\n|\r/g, '\n') : text;

/** A cursor over the lines of a text, whichever system ended them, without a byte-order mark. */
export class Lines {
  /** The number of the line last returned, from 1. */
  number = 0;
  private readonly text: string;
  private offset: number;

  constructor(text: string) {
    this.text = withLineFeeds(text);
    this.offset = text.startsWith('\uFEFF') ? 1 : 0;
  }

  /** The next line without its ending, or `undefined` after the last. */
  next(): string | undefined {
    const { text, offset } = this;
    if (offset >= text.length) return undefined;
    const newline = text.indexOf('\n', offset);
    const end = newline < 0 ? text.length : newline;
    this.offset = end + 1;
    this.number++;
    return text.slice(offset, end);
  }
}
