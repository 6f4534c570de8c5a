// Answers a file that arrives in chunks. A format sees whole lines only, so the places of the cuts do not matter.

import { LimitError } from '../../../bindings/errors';
import { Lines, withLineFeeds } from '../../base/lines';
import type { Format, FormatOptions, LineParser, Predictor, Reply } from '../format';

/** What a format may hold back before it emits something. */
const MAX_RECORD = { characters: 2 ** 28, lines: 2 ** 21 };

export const textOf = (reply: Reply, model: Predictor): string =>
  typeof reply === 'string' ? reply : reply.answer(model);

export class ReplyStream {
  /** The number of the line that is being read. */
  line = 1;
  /** What has been emitted. The caller takes them out, also after an error. */
  readonly replies: Reply[] = [];
  readonly #parser: LineParser;
  #unended = '';
  /** Carriage returns, which the next chunk may make part of one line ending. */
  #returns = '';
  #record = { line: 1, characters: 0 };

  constructor(
    format: Pick<Format, 'answer'>,
    model: Predictor,
    private readonly options: FormatOptions,
  ) {
    this.#parser = format.answer(model, options, (reply) => {
      this.replies.push(reply);
      this.#record = { line: this.line + 1, characters: 0 };
    });
  }

  add(chunk: string): void {
    const text = this.#returns + chunk;
    this.#returns = /\r*$/.exec(text.slice(-2))?.[0] ?? '';
    this.#addText(text.slice(0, text.length - this.#returns.length));
  }

  /** Says that no line feed follows. */
  settle(): void {
    this.#addText(this.#returns);
    this.#returns = '';
  }

  end(): void {
    this.settle();
    this.#addLines(this.#unended);
    this.#parser.end?.();
  }

  #addText(given: string): void {
    const text = withLineFeeds(given);
    const cut = text.lastIndexOf('\n') + 1;
    if (cut > 0) this.#addLines(this.#unended + text.slice(0, cut));
    this.#unended = cut > 0 ? text.slice(cut) : this.#unended + text;
    this.#checkRoom(this.#unended.length);
  }

  #addLines(text: string): void {
    const lines = new Lines(text, this.line);
    for (let line = lines.next(); line !== undefined; line = lines.next()) {
      this.#checkRoom(line.length);
      this.#record.characters += line.length;
      this.#parser.add(line, this.line);
      this.line++;
    }
  }

  #checkRoom(added: number): void {
    const { line, characters } = this.#record;
    const isLong = characters + added > MAX_RECORD.characters;
    if (!isLong && this.line - line <= MAX_RECORD.lines) return;
    const unit = isLong ? 'characters' : 'lines';
    throw new LimitError(
      `${this.options.file}, line ${line}: the input that starts here does not end within ` +
        `${MAX_RECORD[unit].toLocaleString('en-US')} ${unit}; is a line break, an empty line or a closing mark missing?`,
    );
  }
}
