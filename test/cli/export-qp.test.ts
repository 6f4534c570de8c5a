import { expect, test } from 'vitest';
import { readLibsvm } from '../../src/formats/index';
import { compactQp, multiclass } from '../../src/index';
import { workspace } from './run';

const { write, read, run, succeed } = workspace();
const POINTS = '1 1:2 2:1\n2 1:-1 2:2\n1 1:1\n2 2:-1\n';

test('--export-qp writes what the library does, and over no other file of the job', async () => {
  write('a.libsvm', POINTS);
  succeed('train a.libsvm -C 2 -o model.bin --export-qp a.lp');
  expect(String(read('a.lp'))).toBe(await compactQp(multiclass(), readLibsvm(POINTS), { C: 2 }));
  expect(run('train a.libsvm -o model.bin --export-qp a.libsvm').stderr).toMatch(
    /the QP: it is also an input/,
  );
  expect(run('train a.libsvm -o new.bin --export-qp ./new.bin').stderr).toMatch(/a file of its own/);
});

test('only the model may replace the model that it adapts', () => {
  write('a.libsvm', POINTS);
  succeed('train a.libsvm -o old.bin');
  expect(run('train a.libsvm --adapt old.bin -o new.bin --export-qp old.bin').stderr).toMatch(
    /no maxmargin QP/,
  );
  succeed('train a.libsvm --adapt old.bin -o old.bin');
});
