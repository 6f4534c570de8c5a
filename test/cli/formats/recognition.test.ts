import { expect, test } from 'vitest';
import { load } from '../../../src/index';
import { workspace } from '../run';

const { write, read, run, succeed } = workspace();
const treebank = (last) =>
  `1 Ada Ada N NP _ 2 SBJ _ ${last[0]}\n2 wrote write V VD _ 0 ROOT _ ${last[1]}\n\n`
    .replaceAll(' ', '\t')
    .repeat(5);

test.each([
  ['train.dat', '# made up\n+1 cost:2 1:1 # a\n-1 2:1\n'.repeat(5), '', 'multiclass', ['-1', '1']],
  ['hmm.dat', '1 qid:1 1:1\n2 qid:1 2:1\n2 qid:2 2:1\n', '--structure chain', 'chain', ['1', '2']],
  ['tags.conll', treebank('__'), '', 'tagger', ['N', 'V']],
  ['trees.conll', treebank('__'), '--structure dependencyTree', 'dependencyTree', ['ROOT', 'SBJ']],
  ['names.conll', treebank(['B-PER', 'O']), '', 'tagger', ['B-PER', 'O']],
  ['data.json', '{"input":["a","b"],"output":["X","Y"]}\n', '', 'tagger', ['X', 'Y']],
])('%s is known by its content, in training and from a pipe', (name, text, flags, kind, labels) => {
  write(name, text);
  expect(run(`train ${name} ${flags} -o ${name}.bin`).status).toBe(0);
  const model = load(read(`${name}.bin`));
  expect([model.kind, [...model.labels].sort()]).toEqual([kind, labels]);
  const answered = succeed(`predict ${name}.bin`, text);
  expect(answered.replace(/\t(B-PER|O)\n/g, '\n')).toBe(text.replaceAll('+1', '1'));
});

test("CRFsuite's sequences of indices are not taken for libsvm", () => {
  write('items.txt', 'A\t1:1\nB\t2:1\n\nB\t2:1\n');
  expect(run('train items.txt -o items.bin').stderr).toContain('crfsuite');
});
