import { beforeAll, describe, expect, test } from 'vitest';
import { readColumns, readCrfsuite, readLibsvm } from '../../../src/formats/index';
import { calibrate, chain, load, multiclass, train } from '../../../src/index';
import { CHUNKS, workspace } from '../run';

const { write, read, run, succeed } = workspace();
const word = (id, form, upos, xpos) => `${id}\t${form}\t_\t${upos}\t${xpos}\t_\t_\t_\t_\t_\n`;
const FILES = {
  'a.libsvm': '+1 1:2\n-1 2:2\n1 1:1\n'.repeat(5),
  'a.crfsuite': 'A\tw=a\tn:2\nB\tw=b\n\n'.repeat(5),
  'a.conllu':
    `# a\n${word('1-2', 'ab', '_', '_')}${word(1, 'a', 'DET', 'DT')}${word(2, 'b', 'NOUN', 'NN')}\n`.repeat(
      5,
    ),
  'a.txt': CHUNKS,
};

beforeAll(() => {
  for (const [name, text] of Object.entries(FILES)) write(name, text);
});

test.each([
  ['a.libsvm', multiclass(), readLibsvm],
  ['a.crfsuite', chain(), readCrfsuite],
])('%s trains the structure of its format', async (name, structure, reader) => {
  succeed(`train ${name} -C 1 -o model.bin`);
  const model = await train(structure, reader(FILES[name]), { C: 1 });
  expect(new Uint8Array(read('model.bin'))).toEqual(model.save());
  expect(succeed(`predict model.bin ${name}`)).toBe(FILES[name].replaceAll('+1', '1'));
  expect(JSON.parse(succeed(`eval model.bin ${name} --json`)).accuracy).toBe(1);
});

test('a model remembers its conllu column', () => {
  expect(succeed('train a.conllu --label-column XPOS -o xpos.bin')).toMatch(/2 labels in "xpos"/);
  const blank = FILES['a.conllu'].replace(/DT|NN/g, '_');
  expect(succeed('predict xpos.bin --format conllu', blank)).toBe(FILES['a.conllu']);
  expect(JSON.parse(succeed('eval xpos.bin a.conllu --json')).accuracy).toBe(1);
  expect(succeed('predict xpos.bin', 'a\nb\n')).toBe('a\tDT\nb\tNN\n');
});

describe('predict --n-best --marginals', () => {
  const FLAGS = '--n-best 2 --marginals';
  const six = (value) => Number(value.toPrecision(6));

  /** What the library says of an input, by a calibrated model that is left in soft.bin. */
  function expected(name, examples, input) {
    succeed(`train ${name} -o hard.bin`);
    const model = calibrate(load(read('hard.bin')), examples);
    write('soft.bin', model.save());
    const nBest = model.nBest(input, 2);
    return { model, nBest, scores: nBest.map(({ score }) => six(score)), marginals: model.marginals(input) };
  }

  test('in columns and jsonl', () => {
    const input = [['dog', 'NN']];
    const { model, nBest, scores, marginals } = expected('a.txt', readColumns(CHUNKS), input);
    const cells = model.labels.map((label) => `${label}:${six(marginals[0][label])}`).join(' ');
    expect(succeed(`predict soft.bin ${FLAGS}`, 'dog NN\n')).toBe(
      nBest
        .map(({ output }, i) => `# rank ${i + 1} score ${scores[i]}\ndog NN ${output} ${cells}\n`)
        .join('\n'),
    );
    const line = succeed(`predict soft.bin --format jsonl ${FLAGS}`, JSON.stringify({ input }));
    expect(JSON.parse(line)).toEqual({ input, output: nBest[0].output, nBest, marginals });
  });

  test('in libsvm', () => {
    const { scores, marginals } = expected('a.libsvm', readLibsvm(FILES['a.libsvm']), { 1: 1 });
    const cells = `-1:${six(marginals['-1'])} 1:${six(marginals['1'])}`;
    expect(succeed(`predict soft.bin --format libsvm ${FLAGS}`, '1:1')).toBe(
      `1 1:1 # rank 1 score ${scores[0]} ${cells}\n-1 1:1 # rank 2 score ${scores[1]} ${cells}\n`,
    );
  });

  test('in crfsuite', () => {
    const { scores, marginals } = expected('a.crfsuite', readCrfsuite(FILES['a.crfsuite']), [['w=b']]);
    expect(succeed(`predict soft.bin --format crfsuite ${FLAGS}`, '\tw=b')).toBe(
      [...'BA']
        .map((label, i) => `@score:${scores[i]}\n${label}:${six(marginals[0][label])}\tw=b\n\n`)
        .join(''),
    );
  });

  test('in conllu', () => {
    const { scores, marginals } = expected(
      'a.conllu',
      [{ input: ['a', 'b'], output: ['DET', 'NOUN'] }],
      ['b'],
    );
    const tagged = (label) =>
      word(1, 'b', label, '_').replace(/_\n/, `Probability=${six(marginals[0][label])}\n`);
    expect(succeed(`predict soft.bin --format conllu ${FLAGS}`, word(1, 'b', '_', '_'))).toBe(
      ['NOUN', 'DET'].map((label, i) => `# rank ${i + 1} score ${scores[i]}\n${tagged(label)}\n`).join(''),
    );
  });
});

test.each([
  ['train a.txt --label-column upos -o x.bin', 2, /--label-column is for conllu.* files, but a.txt/],
  ['train a.conllu --label-column pos -o x.bin', 2, /--label-column must be one of lemma, upos/],
  ['train a.libsvm --labels 1,2 -o x.bin', 1, /a.libsvm, line 2: /],
  ['train a.crfsuite --labels A,C -o x.bin', 1, /a.crfsuite, line 2: /],
  ['predict model.bin a.crfsuite --n-best 0', 2, /--n-best must be a whole number/],
  ['predict model.bin a.crfsuite --marginals', 1, /model.bin: .*--learner crf/],
])('%j exits %i', (line, status, message) => {
  expect(run(line)).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(message) });
});
