// Threads run dist/, so build it first.

import { describe, expect, test } from 'vitest';
import { inProcess } from '../../src/parallel/in-process';
import { threads } from '../../src/threads';
import { keepsTheContract } from './contract';

describe('in process', () => keepsTheContract(() => inProcess(2)));
describe('threads', () => keepsTheContract(() => threads(2)));

test.each([0, 1.5, -1, '2', 1e6, null])('threads(%j) is refused', (count) => {
  expect(() => threads(count as number)).toThrow('threads must be a whole number from 1 to 1024');
});
