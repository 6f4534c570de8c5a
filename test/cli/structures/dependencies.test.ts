import { expect, test } from 'vitest';
import { treebank } from '../../structures/dependency/support';
import { workspace } from '../run';

const { write, run, succeed } = workspace();

const TEXT = treebank
  .map(({ input, output: { heads, labels } }, index) => {
    const rows = input.map(([form, upos], i) => [
      i + 1,
      form,
      '_',
      upos,
      '_',
      '_',
      heads[i],
      labels[i],
      '_',
      '_',
    ]);
    return `# sent_id = ${index}\n${rows.map((row) => `${row.join('\t')}\n`).join('')}\n`;
  })
  .join('');

test('trains, parses, measures and inspects a treebank', () => {
  write('train.conllu', TEXT);
  expect(run('train train.conllu --structure dependencyTree --projective -C 10 -o parser.bin').status).toBe(
    0,
  );
  expect(succeed('predict parser.bin', TEXT.replace(/\t\d\t[a-z]+\t/g, '\t_\t_\t'))).toBe(TEXT);
  expect(succeed('eval parser.bin train.conllu')).toMatch(/UAS 100.00%, LAS 100.00% of 16 words/);
  expect(succeed('inspect parser.bin')).toMatch(/arc 1 +.*dependent\.c1=/);
  const line = JSON.stringify({ input: treebank[0].input });
  expect(JSON.parse(succeed('predict parser.bin --format jsonl', line)).output).toEqual(treebank[0].output);
});

test('learns from a treebank with gaps, and scores what is known', () => {
  write('gaps.conllu', TEXT.replace('3\tnsubj', '_\t_'));
  const command = 'train gaps.conllu --structure dependencyTree -C 10 -o gaps.bin';
  expect(run(command).stderr).toMatch(/gaps.conllu, line 3: .*--partial/);
  expect(run(`${command} --partial`).status).toBe(0);
  expect(succeed('eval gaps.bin gaps.conllu')).toMatch(/UAS 100.00%, LAS 100.00% of 15 words/);
});

test('names the line of a cycle', () => {
  write('cycle.conllu', TEXT.replace('3\tnsubj', '1\tnsubj'));
  const { status, stderr } = run('train cycle.conllu --structure dependencyTree -o none.bin');
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/cycle.conllu, line 2: the heads form a cycle/),
  ]);
});
