// What every executor must do.

import { expect, onTestFinished, test } from 'vitest';
import { InputError, LimitError, MaxMarginError, tagger, train } from '../../src';
import { type Executor, withRun } from '../../src/model/executor';
import { writeModelFile } from '../../src/model/file';
import { examples, fitData, startEndless, structure } from './support';

/** `make` gives an executor with two workers. */
export function keepsTheContract(make: () => Executor | Promise<Executor>) {
  async function open() {
    const executor = await make();
    onTestFinished(() => executor.close());
    return executor;
  }

  test('tasks give what the same work gives here, and shared values travel once to each worker', async () => {
    const expected = (await train(structure, examples, { solver: 'subgradient', maxPasses: 3 })).save();
    await withRun(await open(), undefined, async (run) => {
      expect(run.workers).toBe(2);
      const padded = examples.map((example) => ({ ...example, id: new Uint8Array(10_000) }));
      const data = { ...fitData(run, 3), examples: run.share(padded) };
      const results = await Promise.all(
        [0, 1, 2, 3, 4, 5].map((lane) => run.perform('fitFold', data, { lane })),
      );
      for (const { file } of results) expect(writeModelFile(file)).toEqual(expected);
      expect(run.traffic.sent).toBeGreaterThan(600_000);
      expect(run.traffic.sent).toBeLessThan(2.1 * 600_000);
      expect(await run.fetch(run.share(examples))).toEqual(examples);
      run.release(data.examples);
      await expect(run.fetch(data.examples)).rejects.toThrow('after its release');
    });
  });

  test('errors keep their class, code, reason and place, and the run goes on', async () => {
    await withRun(await open(), undefined, async (run) => {
      const failure = (changes: object, task = 'fitFold') =>
        run.perform(task as 'fitFold', { ...fitData(run, 1), ...changes }).catch((error) => error);
      const withInput = (input: unknown) => ({
        examples: run.share([{ input, output: ['L0', 'L0'] }, ...examples]),
      });
      const bad = await failure(withInput(['tea', 7]));
      expect(bad).toBeInstanceOf(InputError);
      expect(bad).toMatchObject({ code: 'input', place: { example: 0, position: 1 } });
      expect(bad.message).toBe(`example 0, position 1: ${bad.reason}`);
      expect(await failure({ options: { C: -1 } })).toMatchObject({ name: 'InputError', code: 'option' });
      const wide = new Array(300).fill('a');
      expect(await failure({ ...withInput([wide, wide]), structure: tagger() })).toBeInstanceOf(LimitError);
      expect(await failure({}, 'constructor')).toMatchObject({
        message: 'this worker knows no task "constructor"',
      });
      expect((await failure({ options: { C: () => 1 } })).message).toMatch('only plain data');
      expect((await run.perform('fitFold', fitData(run, 1))).report.passes).toBe(1);
    });
  });

  test('a signal gives up a task or a run, which frees its workers; closing gives up all', async () => {
    const executor = await open();
    const [one, all] = [new AbortController(), new AbortController()];
    const aborted = withRun(executor, all.signal, async (run) => {
      const first = await startEndless(run, { signal: one.signal, lane: 0 });
      const second = await startEndless(run, { lane: 1 });
      one.abort('one');
      await expect(first.result).rejects.toBe('one');
      await run.perform('fitFold', fitData(run, 1), { lane: 0 });
      all.abort('all');
      await second.result;
    });
    await expect(aborted).rejects.toBe('all');
    const closed = withRun(executor, undefined, async (run) => {
      const { result } = await startEndless(run, { lane: 1 });
      await executor.close();
      await result;
    });
    await expect(closed).rejects.toThrow('closed before the work was done');
    const late = await withRun(executor, undefined, async () => {}).catch((error) => error);
    expect(late).toBeInstanceOf(MaxMarginError);
    expect(late).toMatchObject({ code: 'executor', message: 'the executor is closed' });
  });
}
