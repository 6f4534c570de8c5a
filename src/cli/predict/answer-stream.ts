// The loop of `predict`: it reads a chunk, prints its answers, and reads on only when those have been taken.

import { setTimeout as after } from 'node:timers/promises';
import type { Command } from 'commander';
import { locate } from '../../../bindings/errors';
import type { Format } from '../../formats/format';
import { afterOpening } from '../../formats/shared/line-parser';
import { isBlankOrComment } from '../../formats/shared/recognition';
import { ReplyStream } from '../../formats/shared/stream';
import { type DataFlags, type Purpose, readingOf } from '../data/reading';
import { NotText, nameOf, streamText } from '../files/read-files';
import { printAll } from '../terminal/terminal';
import type { Answerer } from './answerer';

/** Workers get full batches, until the input has been waited for so long in all, or has given so much. */
const FLUSH_AFTER = { milliseconds: 20, characters: 2 ** 22 };

/** Feeds the stream, and yields after each step whether all the answers so far are due. */
async function* feed(
  stream: ReplyStream,
  chunks: AsyncIterator<string>,
  file: string,
): AsyncGenerator<boolean> {
  let [waited, characters] = [0, 0];
  try {
    for (;;) {
      const [next, start] = [chunks.next(), performance.now()];
      const patience = after(Math.max(1, FLUSH_AFTER.milliseconds - waited), true, { ref: false });
      const hasPaused = (await Promise.race([next, patience])) === true;
      waited += performance.now() - start;
      if (hasPaused || characters > FLUSH_AFTER.characters) {
        yield true;
        [waited, characters] = [0, 0];
      }
      const { done, value } = await next;
      if (done) return stream.end();
      characters += value.length;
      stream.add(value);
      yield false;
    }
  } catch (error) {
    if (!(error instanceof NotText)) throw error;
    stream.add(error.before);
    stream.settle();
    throw locate(error, { file, line: stream.line });
  } finally {
    // Also after an error, the answers to all that came before it are printed.
    yield true;
  }
}

/** The format of the file is settled at its first line of data. */
export async function printAnswers(
  path: string,
  command: Command,
  purpose: Purpose,
  answerer: Answerer,
): Promise<void> {
  const answer: Format['answer'] = (model, _, emit) =>
    afterOpening(
      (line) => !isBlankOrComment(line),
      (opening) => {
        const { format, options } = readingOf(path, opening, command, purpose);
        return format.answer(model, options, emit);
      },
    );
  const [file, reading] = [nameOf(path), new AbortController()];
  const stream = new ReplyStream({ answer }, answerer.predictor, { file });
  const chunks = streamText(path, reading.signal, command.opts<DataFlags>().encoding);
  try {
    for await (const isDue of feed(stream, chunks, file)) {
      if (!(await printAll(await answerer.add(stream.replies.splice(0))))) return;
      if (isDue && !(await printAll(await answerer.flush()))) return;
    }
  } finally {
    reading.abort();
  }
}
