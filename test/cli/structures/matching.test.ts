import { expect, test } from 'vitest';
import { workspace } from '../run';

const { write, run, succeed } = workspace();
const input = {
  pairs: [
    ['a', 1, ['alike']],
    ['a', 2, ['unlike']],
    ['b', 2, ['alike']],
  ],
};
const line = (output) => `${JSON.stringify({ input, output })}\n`;
const output = [
  ['a', 1],
  ['b', 2],
];

test('trains, predicts, evaluates and inspects a matching', () => {
  write('links.jsonl', line(output).repeat(4));
  const report = JSON.parse(
    succeed('train links.jsonl --structure matching --costs {"missed":2} -o m.bin --json'),
  );
  expect(report).toMatchObject({ stop: 'converged', replaced: 0 });
  expect(JSON.parse(succeed('predict m.bin --format jsonl --n-best 2', line([])))).toMatchObject({
    output,
    nBest: [{ output }, {}],
  });
  const figures = succeed('eval m.bin links.jsonl');
  expect(figures).toContain('accuracy 100.00% on the pairs to take or leave in 4 examples');
  expect(figures).toMatch(/match +100\.00 +100\.00 +100\.00 +8 +8 +8/);
  expect(succeed('inspect m.bin')).toMatch(/match +alike/);
  expect(run('predict m.bin links.jsonl --marginals').stderr).toContain('matching() cannot do marginals');
});

test('names the line of a true pair that is not a candidate', () => {
  write('missing.jsonl', `${line(output)}\n${line([['b', 1]])}`);
  const command = 'train missing.jsonl --structure matching -o n.bin --json';
  expect(run(command)).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/missing\.jsonl, line 3.*\["b", 1\] is not a candidate/),
  });
  expect(JSON.parse(succeed(`${command} --missing-pairs skip`)).replaced).toBe(1);
});
