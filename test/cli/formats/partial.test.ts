import { expect, test } from 'vitest';
import { workspace } from '../run';

const { write, run, succeed } = workspace();

test('inspect tells sub-states apart, and says what the gap is of', () => {
  write('a.txt', 'a A\nb ?\nc A|B\n\nb B\na A\n');
  succeed('train a.txt --partial --hidden-states 2 -o a.bin');
  const text = succeed('inspect a.bin');
  expect(text).toMatch(/^[AB] #[01] +[AB] #[01] /m);
  expect(text).toMatch(/gap .*inner problem/);
});

test.each([
  ['b.txt', 'a A\nb ?\n', '', /\? was learned .* train with --partial/],
  ['b.txt', 'a A\nb B\nc A|B\n', '', /one of several, train with --partial/],
  ['b.txt', 'a A\nb \\?\n', ' --partial', /^$/],
  ['b.csv', 'x,y\n1,a\n2,?\n', ' --partial', /\? was learned .* use jsonl/],
])('a mark that was learned as a label gets a warning: %s %j%s', (name, text, flags, warning) => {
  write(name, text);
  expect(run(`train ${name} -o b.bin${flags}`)).toMatchObject({
    status: 0,
    stderr: expect.stringMatching(warning),
  });
});
