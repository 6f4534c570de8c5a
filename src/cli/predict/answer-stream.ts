// The loop of `predict`: it reads a chunk, prints its answers, and reads on only when those have been taken.

import { setTimeout as after } from 'node:timers/promises';
import { locate } from '../../../bindings/errors';
import { ReplyStream } from '../../formats/shared/stream';
import type { DataStream } from '../data/examples';
import { NotText } from '../files/read-files';
import { printAll } from '../terminal/terminal';
import type { Answerer } from './answerers';

/** Workers get full batches, until the input has been waited for so long in all, or has given so much. */
const FLUSH_AFTER = { milliseconds: 20, characters: 2 ** 22 };

/** Feeds the stream, and yields after each step whether all the answers so far are due. */
async function* feed(stream: ReplyStream, { chunks, options }: DataStream): AsyncGenerator<boolean> {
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
    throw locate(error, { file: options.file, line: stream.line });
  } finally {
    // Also after an error, the answers to all that came before it are printed.
    yield true;
  }
}

export async function printAnswers(data: DataStream, answerer: Answerer): Promise<void> {
  const stream = new ReplyStream(data.format, answerer.predictor, data.options);
  try {
    for await (const isDue of feed(stream, data)) {
      await printAll(await answerer.add(stream.replies.splice(0)));
      if (isDue) await printAll(await answerer.flush());
    }
  } finally {
    data.close();
  }
}
