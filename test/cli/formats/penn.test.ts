import { beforeAll, expect, test } from 'vitest';
import { writePenn } from '../../../src/formats/index';
import { TAGGED } from '../../structures/grammar/support';
import { workspace } from '../run';

const { write, run, succeed } = workspace();
const TREES = writePenn(TAGGED);
const FIRST = writePenn(TAGGED.slice(0, 1));

beforeAll(() => {
  write('a.mrg', TREES);
  succeed('train a.mrg -C 10 -o tagged.bin');
});

test('trees, or lines of tagged words, are answered with trees', () => {
  expect(succeed('predict tagged.bin a.mrg')).toBe(TREES);
  expect(succeed('predict tagged.bin', 'the/DT dog/NN ran/VBD ./.\n')).toBe(FIRST);
  expect(succeed('predict tagged.bin --n-best 2', FIRST)).toMatch(
    /^# rank 1 score \S+\n\( \(S .*\n# rank 2 /,
  );
  const line = succeed('predict tagged.bin --format jsonl', JSON.stringify({ input: TAGGED[0].input }));
  expect(JSON.parse(line)).toEqual(TAGGED[0]);
  expect(succeed('inspect tagged.bin')).toMatch(/S → S… <word>/);
});

test('a model of words alone reads later files in the same way', () => {
  succeed('train a.mrg --words-only -C 10 -o words.bin');
  expect(succeed('predict words.bin', 'the dog ran .\n')).toBe(FIRST);
  expect(succeed('eval words.bin a.mrg')).toMatch(/accuracy 100.00% on \d+ words in \d+ sentences/);
  expect(JSON.parse(succeed('eval words.bin a.mrg --json'))).toMatchObject({ f1: 1, exactMatch: 1 });
});

test('unbalanced brackets name the file and line', () => {
  write('b.mrg', `${TREES}( (S (NN a) )\n`);
  expect(run('train b.mrg -o b.bin')).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/b\.mrg, line 5: unbalanced/),
  });
});

test('sentences that are passed over are counted', () => {
  const skipped = TAGGED.filter(({ input }) => input.length > 4).length;
  expect(skipped).toBeGreaterThan(0);
  const command = 'train a.mrg --skip-longer-than 4 -o short.bin';
  expect(succeed(command)).toContain(`, ${skipped} of them skipped;`);
  expect(JSON.parse(succeed(`${command} --json`))).toMatchObject({ skipped });
});
