// What every executor must do.

import { expect, onTestFinished, test } from 'vitest';
import { InputError, LimitError, MaxMarginError, tagger, train } from '../../src';
import { type Executor, withRun } from '../../src/base/executor';
import { writeModelFile } from '../../src/model/file/container';
import { FIT } from '../../src/train/cross-validation/remote-fits';
import { examples, performFit, startEndless, structure } from './support';

/** `make` gives an executor with two workers. */
export function keepsTheContract(make: () => Executor | Promise<Executor>) {
  async function open() {
    const executor = await make();
    onTestFinished(() => executor.close());
    return executor;
  }

  test('tasks give what the same work gives here', async () => {
    const expected = (await train(structure, examples, { solver: 'subgradient', maxPasses: 3 })).save();
    await withRun(await open(), undefined, async (run) => {
      expect(run.workers).toBe(2);
      const results = await Promise.all(Array.from({ length: 6 }, () => performFit(run, 3)));
      for (const { file } of results) expect(writeModelFile(file)).toEqual(expected);
    });
  });

  test('errors keep their class, code, reason and place, and the run goes on', async () => {
    await withRun(await open(), undefined, async (run) => {
      function failure(changes: object, input: unknown = ['tea', 'cup']) {
        const data = { structure, fold: { train: [0, 1], test: [1] }, options: {}, ...changes };
        const shared = { examples: [{ input, output: ['L0', 'L0'] }, ...examples] };
        return run.perform(FIT, data, { shared }).catch((error) => error);
      }
      const bad = await failure({}, ['tea', 7]);
      expect(bad).toBeInstanceOf(InputError);
      expect(bad).toMatchObject({ code: 'input', place: { example: 0, position: 1 } });
      expect(bad.message).toBe(`example 0, position 1: ${bad.reason}`);
      expect(await failure({ options: { C: -1 } })).toMatchObject({ name: 'InputError', code: 'option' });
      const wide = new Array(300).fill('a');
      expect(await failure({ structure: tagger() }, [wide, wide])).toBeInstanceOf(LimitError);
      expect((await failure({ options: { C: () => 1 } })).message).toMatch('only plain data');
      expect((await performFit(run, 1)).report.passes).toBe(1);
    });
  });

  test('a signal gives up a task or a run, which frees its workers; closing gives up all', async () => {
    const executor = await open();
    const [one, all] = [new AbortController(), new AbortController()];
    const aborted = withRun(executor, all.signal, async (run) => {
      const first = await startEndless(run, { signal: one.signal });
      const second = await startEndless(run);
      one.abort('one');
      await expect(first.result).rejects.toBe('one');
      await performFit(run, 1);
      all.abort('all');
      await second.result;
    });
    await expect(aborted).rejects.toBe('all');
    const closed = withRun(executor, undefined, async (run) => {
      const { result } = await startEndless(run);
      await executor.close();
      await result;
    });
    await expect(closed).rejects.toThrow('closed before the work was done');
    const late = await withRun(executor, undefined, async () => {}).catch((error) => error);
    expect(late).toBeInstanceOf(MaxMarginError);
    expect(late).toMatchObject({ code: 'executor', message: 'the executor is closed' });
  });
}
