import { expect, test, vi } from 'vitest';
import { newestOnly } from '../../playground/page/newest-only';
import { WorkerClient } from '../../playground/worker/client';

/** A client whose worker answers only when the test says so. */
function scripted() {
  const worker = {
    sent: [],
    onmessage: null,
    onerror: null,
    postMessage: (message) => worker.sent.push(message),
  };
  vi.stubGlobal('Worker', new Proxy(class {}, { construct: () => worker }));
  const answer = (data) => worker.onmessage({ data });
  return { client: new WorkerClient(), worker, answer };
}
const turn = () => new Promise((resolve) => setTimeout(resolve));

test.each([
  { kind: 'result', value: 'stale' },
  { kind: 'failure', message: 'stale' },
])('a $kind that comes after a newer request is dropped, and only the newest is sent', async (late) => {
  const { client, worker, answer } = scripted();
  const seen = [];
  let text = 'first';
  const update = newestOnly(async (signal) => {
    seen.push(await client.run('findSpans', { text }, { signal, onProgress: (value) => seen.push(value) }));
  });
  const runs = [update()];
  await turn();
  for (text of ['second', 'third']) runs.push(update());
  answer({ id: 1, kind: 'progress', value: 'stale' });
  answer({ id: 1, ...late });
  await turn();
  answer({ id: 2, kind: 'progress', value: 'halfway' });
  answer({ id: 2, kind: 'result', value: 'fresh' });
  await Promise.all(runs);
  expect(seen).toEqual(['halfway', 'fresh']);
  expect(worker.sent.map(({ kind, request }) => request?.text ?? kind)).toEqual(['first', 'abort', 'third']);
});

test('a failure of the newest run is passed on, and the next run goes ahead', async () => {
  const work = vi.fn().mockRejectedValueOnce(new Error('no'));
  const update = newestOnly(work);
  await expect(update()).rejects.toThrow('no');
  await update();
  expect(work).toHaveBeenCalledTimes(2);
});

test('a worker that does not load fails every job in words', async () => {
  const { client, worker } = scripted();
  const waiting = client.run('findSpans', {});
  worker.onerror();
  await expect(waiting).rejects.toThrow('Reload the page');
  await expect(client.run('findSpans', {})).rejects.toThrow('Reload the page');
});
