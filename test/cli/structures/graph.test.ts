import { expect, test } from 'vitest';
import { workspace } from '../run';

const { write, run, succeed } = workspace();

const path = {
  nodes: [['a'], ['b'], ['a']],
  edges: [
    [0, 1],
    [1, 2],
  ],
};
const jsonl = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const example = { input: path, output: ['A', 'B', 'A'] };

test.each(['', '--threads 2'])('predict obeys the allowed of a line %s', (flags) => {
  succeed('train - --format jsonl --structure graph --learner crf -o g.bin', jsonl(example));
  const lines = jsonl({ input: path, allowed: ['B', null, null] }, { input: path });
  const [pinned, free] = succeed(`predict g.bin --n-best 2 --marginals ${flags}`, lines)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect([pinned.output[0], ...pinned.nBest.map(({ output }) => output[0])]).toEqual(['B', 'B', 'B']);
  expect(pinned.marginals[0]).toEqual({ A: 0, B: 1 });
  expect(free.output).toEqual(example.output);
  expect(JSON.parse(succeed(`predict g.bin ${flags}`, lines).split('\n')[0]).output[0]).toBe('B');
});

test('a graph that does not suit the inference is named by its line', () => {
  const triangle = { ...example, input: { ...path, edges: [...path.edges, [2, 0]] } };
  write('g.jsonl', jsonl(example, example, triangle));
  for (const command of ['train g.jsonl -o g.bin', 'cv g.jsonl --folds 3'])
    expect(run(`${command} --structure graph --inference forest`).stderr).toMatch(
      /g\.jsonl, line 3: .*cycle/,
    );
});

test('eval counts the nodes that it scores, and cv says what to do with a lone graph', () => {
  write('one.jsonl', jsonl({ ...example, allowed: ['A', null, null] }));
  succeed('train one.jsonl --structure graph -C 10 -o g.bin');
  expect(succeed('eval g.bin one.jsonl')).toContain('accuracy 100.00% on 2 nodes in 1 graph\n');
  expect(run('cv one.jsonl --structure graph').stderr).toContain('one graph into subgraphs');
});
