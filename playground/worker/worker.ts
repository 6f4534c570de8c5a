import { messageOf } from '../page/words';
import { type Jobs, jobs } from './jobs';
import type { Context, FromWorker, ToWorker } from './messages';

const running = new Map<number, AbortController>();
const send = (message: FromWorker): void => postMessage(message);

addEventListener('message', async ({ data }: MessageEvent<ToWorker>) => {
  const { id } = data;
  if (data.kind === 'abort') return running.get(id)?.abort();
  const controller = new AbortController();
  running.set(id, controller);
  const context: Context<unknown> = {
    signal: controller.signal,
    report: (value) => send({ id, kind: 'progress', value }),
  };
  try {
    send({ id, kind: 'result', value: await jobs[data.job as keyof Jobs](data.request as never, context) });
  } catch (error) {
    send({ id, kind: 'failure', message: messageOf(error) });
  } finally {
    running.delete(id);
  }
});
