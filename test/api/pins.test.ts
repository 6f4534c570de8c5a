// The files in pins/ list the public surface, so that no change to it goes unseen. After one, run `npm run api`.
// A line that then changes or goes is a break if the user docs show it, and needs an upgrade step in CHANGELOG.md.
import { describe, expect, test } from 'vitest';
import * as library from '../../src/index';
import { workspace } from '../cli/run';
import { declaredDefaults, describeApi, sourceFiles } from './declarations';
import { samples, trainOn } from './samples';

const pin = (name: string, lines: string[]) =>
  expect(`${lines.join('\n')}\n`, 'if the change is meant, run: npm run api').toMatchFileSnapshot(
    `pins/${name}.txt`,
  );

describe('the library', () => {
  const { exports, declarations } = describeApi();

  test('exports', () => pin('exports', exports));

  test('types, with those that are reached but not exported', () => pin('types', declarations));

  test('defaults', async () => {
    const runs = [
      ...Object.keys(samples).map((kind) => [kind, {}]),
      ...['crf', 'maxendnet', 'perceptron'].map((learner) => ['chain', { learner }]),
      ['chain', { solver: 'subgradient' }],
      ['chain', { learner: 'maxendnet', prior: { kind: 'gaussian' } }],
      ['chain', { kernel: { kind: 'polynomial', degree: 2 } }],
      ...['rbf', 'jensen-tsallis'].map((kind) => ['chain', { kernel: { kind } }]),
      ['laplacian', { learner: 'mmqp' }],
    ];
    const resolved = [];
    for (const [kind, given] of runs) {
      // A model holds its templates, so the built-in ones are free to improve.
      const { templates: _, ...options } = (await trainOn(kind, given)).options;
      const values = Object.entries(options).map(([name, value]) => `  ${name} = ${JSON.stringify(value)}`);
      resolved.push(`${kind} ${JSON.stringify(given)}`, ...values.sort());
    }
    await pin('defaults', [...resolved, 'declared', ...declaredDefaults().map((line) => `  ${line}`)]);
  });

  test('errors', async () => {
    const faults = {
      'bad data': () => library.train(library.tagger(), [{ input: ['a'], output: [] }]),
      'a bad option': () => trainOn('tagger', { C: -1 }),
      'a damaged model': () => library.load(new Uint8Array(64)),
      'a job too large': async () => (await trainOn('grammar')).predict(Array(100_000).fill('dogs')),
    };
    const thrown = [];
    for (const [fault, provoke] of Object.entries(faults)) {
      const error = await Promise.resolve()
        .then(provoke)
        .catch((caught) => caught);
      thrown.push(`${fault}: ${error.name} ${error.code}`);
    }
    const made = sourceFiles.flatMap(({ text }) =>
      Array.from(
        text.matchAll(/new MaxMarginError\(\s*'([^']+)'/g),
        ([, code]) => `otherwise: MaxMarginError ${code}`,
      ),
    );
    await pin('errors', [...thrown, ...new Set(made.sort())]);
  });
});

describe('the command line', () => {
  const { write, run, succeed } = workspace();

  /** The arguments and flags on a page of help, each with the choices and the default that it states. */
  function termsOf(help: string) {
    const reference = help
      .slice(0, help.indexOf('\nExamples:'))
      .replace(/\n {3,}(?! |--?[a-zA-Z][\w.-]*( [<[]|,| {2}))/g, ' ');
    return Array.from(reference.matchAll(/^ +(\S+(?: \S+)*) {2,}(.*)/gm), ([, term, description]) =>
      [term, /\((choices|default):.*\)/.exec(description)?.[0]].filter(Boolean).join(' '),
    ).sort();
  }

  /** Every path to a value, with the items of a list taken together. */
  function pathsOf(value, path = ''): string[] {
    if (value === null || typeof value !== 'object') return [path];
    const inner = Object.entries(value).flatMap(([key, item]) =>
      pathsOf(item, Array.isArray(value) ? `${path}[]` : `${path}.${key}`),
    );
    return inner.length === 0 ? [path] : [...new Set(inner)].sort();
  }

  test('commands and flags', async () => {
    const top = termsOf(succeed('--help'));
    const commands = top.map((term) => term.split(' ')[0]).filter((word) => /^(?!help)\w/.test(word));
    const flags = commands.flatMap((command) =>
      termsOf(succeed(`${command} --help`)).map((term) => `${command} ${term}`),
    );
    const statuses = ['inspect absent.bin', 'inspect --absent'].map(
      (line) => `${line} exits with ${run(line).status}`,
    );
    await pin('commands', [...top, ...flags, ...statuses]);
  });

  test('keys of the JSON output', async () => {
    for (const [kind, sample] of Object.entries(samples)) {
      write(`${kind}.jsonl`, `${JSON.stringify(sample)}\n`.repeat(2));
      write(`${kind}.bin`, (await trainOn(kind)).save());
    }
    const lines = [
      'train tagger.jsonl --learner crf -o crf.bin --json',
      'inspect crf.bin --json',
      'predict crf.bin tagger.jsonl',
      'predict crf.bin tagger.jsonl --n-best 2 --marginals',
      'cv tagger.jsonl --folds 2 --grid C=1 --json',
      ...Object.keys(samples).map((kind) => `eval ${kind}.bin ${kind}.jsonl --json`),
    ];
    const keysOf = (line: string) =>
      pathsOf(JSON.parse(succeed(line).split('\n')[0])).map((path) => `  ${path}`);
    await pin(
      'json',
      lines.flatMap((line) => [line, ...keysOf(line)]),
    );
  });
});
