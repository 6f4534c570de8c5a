import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { workspace } from '../run';

const { write, run } = workspace();

test('a custom structure is refused by name', () => {
  write('model.bin', readFileSync(new URL('../../model/released/v1-custom.bin', import.meta.url)));
  expect(run('inspect model.bin')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/custom structure "chain"/),
  });
  expect(run('train a.jsonl -o new.bin --structure custom')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/--structure custom needs functions of your own/),
  });
  expect(run('train a.jsonl -o new.bin --structure costume')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/'costume' is invalid/),
  });
});
