import { expect, test } from 'vitest';
import { workspace } from './run';

const { write, succeed } = workspace();

test('inspect tells sub-states apart, and says what the gap is of', () => {
  write('a.txt', 'a A\nb ?\nc A|B\n\nb B\na A\n');
  succeed('train a.txt --partial --hidden-states 2 -o a.bin');
  const text = succeed('inspect a.bin');
  expect(text).toMatch(/^[AB] #[01] +[AB] #[01] /m);
  expect(text).toMatch(/gap .*inner problem/);
});
