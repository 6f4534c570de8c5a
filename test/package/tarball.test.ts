import { readdirSync, readFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { expect, inject, test } from 'vitest';
import { installed, repository, run } from './project';

const project = inject('project');
const tarball = inject('tarball');
const root = join(project, 'node_modules/maxmargin');
const read = (file: string) => readFileSync(join(root, file), 'utf8');
const manifest = JSON.parse(read('package.json'));
const entries = Object.keys(manifest.exports).filter((entry) => entry !== './package.json');

const files = run(project, 'tar', ['--list', '--file', tarball])
  .trim()
  .split('\n')
  .map((path) => relative('package', path));

const leavesOf = (value): string[] =>
  typeof value === 'string' ? [join(value)] : Object.values(value).flatMap(leavesOf);

/** What package.json points to, and each file whose name one of those mentions, and so on. */
function reachedFiles() {
  const reached = new Set(leavesOf([manifest.exports, manifest.bin]).filter((file) => files.includes(file)));
  // Each entry point has its own line in package.json, and they are all called index.
  const others = files.filter((file) => file.startsWith('dist/') && !basename(file).startsWith('index.'));
  for (const file of reached) {
    const text = read(file);
    // Declarations name each other as if they were code.
    const nameOf = (other: string) =>
      /\.d\.c?ts$/.test(file) ? basename(other).replace(/\.d\.(c?)ts$/, '.$1js') : basename(other);
    for (const other of others) if (text.includes(nameOf(other))) reached.add(other);
  }
  return reached;
}

test('the tarball holds the code that its entry points reach, the manual, the licences and nothing else', () => {
  const reached = reachedFiles();
  const manual = run(repository, 'git', ['ls-files', 'docs']).split('\n');
  const isNeeded = (file: string) =>
    ['LICENSE', 'README.md', 'CHANGELOG.md'].includes(file) ||
    (reached.has(file) && /^package\.json$|^dist\/.*\.(c?js|d\.c?ts|wasm)$/.test(file)) ||
    (file.endsWith('.js.map') && reached.has(file.replace(/\.map$/, ''))) ||
    /^dist\/licences\/.*-(LICEN[CS]E|NOTICE)/.test(file) ||
    (manual.includes(file) && /\.(md|svg|png)$/.test(file));
  expect(files.filter((file) => !isNeeded(file))).toEqual([]);
  expect(files).toEqual(expect.arrayContaining(['LICENSE', 'README.md', 'dist/core.wasm', 'docs/cli.md']));
});

test('package.json exports each entry point that was built', () => {
  const built = readdirSync(join(root, 'dist'), { recursive: true, encoding: 'utf8' })
    .filter((file) => basename(file) === 'index.d.ts')
    .map((file) => join('maxmargin', file, '..'));
  expect(entries.map((entry) => join('maxmargin', entry)).sort()).toEqual(built.sort());
});

test.each([
  ['import', 'await import(name)'],
  ['require', 'require(name)'],
])('by %s, each entry point gives the values that test/api pins', (_, load) => {
  const pinned = readFileSync(join(repository, 'test/api/pins/exports.txt'), 'utf8').match(/^.* value .*$/gm);
  const script = `(async () => {
    for (const name of ${JSON.stringify(entries.map((entry) => join('maxmargin', entry)))})
      for (const key of Object.keys(${load})) console.log(name, 'value', key);
  })()`;
  expect(run(project, process.execPath, ['--eval', script]).trim().split('\n').sort()).toEqual(pinned.sort());
});

test('publint has no error, warning or suggestion', () => {
  expect(run(project, installed('publint'), ['run', '--strict', tarball])).toContain('All good!');
});

test('arethetypeswrong finds no problem in any entry point', () => {
  const output = run(project, installed('attw'), [tarball, '--no-definitely-typed', '--format', 'ascii']);
  expect(output).toContain('No problems found');
  for (const entry of entries) expect(output).toContain(`"${join('maxmargin', entry)}"`);
});
