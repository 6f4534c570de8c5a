import { afterEach, expect, test, vi } from 'vitest';
import { withCore } from '../../bindings/idle-core';

const [SMALL, LARGE, HUGE] = [1, 1 << 24, 1 << 28];
const coreFor = (words: number) => withCore(words, (core) => core);
const fail = () => {
  throw new Error('halfway');
};

afterEach(() => vi.unstubAllGlobals());

test('small and large jobs each get their instance again, whatever comes between', () => {
  const [small, large, huge] = [SMALL, LARGE, HUGE].map(coreFor);
  expect([SMALL, LARGE, HUGE].map((words) => [small, large, huge].indexOf(coreFor(words)))).toEqual([
    0, 1, -1,
  ]);
  expect(small === large).toBe(false);
});

test('a loop of huge jobs makes no WeakRef, which would keep every instance until the loop ends', () => {
  const made = vi.fn();
  vi.stubGlobal('WeakRef', made);
  for (let job = 0; job < 3; job++) coreFor(HUGE);
  expect(made).not.toHaveBeenCalled();
});

test('the instance of a job that fails is not used again', () => {
  const used = coreFor(SMALL);
  expect(() => withCore(SMALL, fail)).toThrow('halfway');
  expect(coreFor(SMALL) === used).toBe(false);
});

test('a loop that spoils its large instance again and again holds only the first', () => {
  const used = coreFor(LARGE);
  const made = vi.fn();
  vi.stubGlobal('WeakRef', made);
  for (let job = 0; job < 3; job++) {
    expect(() => withCore(LARGE, fail)).toThrow('halfway');
    expect(coreFor(LARGE) === used).toBe(false);
  }
  expect(made).not.toHaveBeenCalled();
});
