import { expect, test } from 'vitest';
import { load } from '../../../src/index';
import { workspace } from '../run';

const { write, read, run, succeed } = workspace();

const HEADER =
  '@relation r\n@attribute p {0,1}\n@attribute q {0,1}\n@attribute x {0,1}\n@attribute y {0,1}\n@data\n';

test('an arff file remembers which attributes were its labels', () => {
  write('a.arff', HEADER + '1,0,1,0\n0,1,0,1\n1,1,1,1\n0,0,0,0\n'.repeat(5));
  expect(run('train a.arff -o model.bin').stderr).toMatch(/a\.arff, line 2: .*--label-count/);
  succeed('train a.arff --label-count -2 --edges tree -C 10 -o model.bin');
  expect(load(read('model.bin'), 'multilabel').labels).toEqual(['x', 'y']);
  expect(succeed('predict model.bin', `${HEADER}1,1,?,?\n{0 1}\n`)).toBe(`${HEADER}1,1,1,1\n{0 1,2 1}\n`);
  expect(succeed('eval model.bin a.arff')).toMatch(
    /labels to take or leave in \d+ examples\nexact match 100/,
  );
  expect(JSON.parse(succeed('cv a.arff --label-columns x,y --folds 2 -C 10 --json')).best.mean).toBe(1);
});

test('a first line of counts makes a libsvm file multilabel', () => {
  succeed('train - --format libsvm -o counted.bin', '3 3 2\n0 0:1\n1 1:1\n 2:1\n');
  expect(load(read('counted.bin')).kind).toBe('multilabel');
});

test('commas between labels make a libsvm file multilabel', () => {
  succeed('train - --format libsvm -C 10 -o sets.bin', '1,2 1:1 2:1\n1 1:1\n2 2:1\n 3:1\n'.repeat(5));
  expect(succeed('predict sets.bin --format libsvm', '1:1 2:1\n2 3:1\n')).toBe('1,2 1:1 2:1\n 3:1\n');
  expect(succeed('predict sets.bin --format jsonl', '{"input":{"2":1}}')).toBe(
    '{"input":{"2":1},"output":["2"]}\n',
  );
});
