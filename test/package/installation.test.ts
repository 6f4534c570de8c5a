import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, inject, onTestFinished, test } from 'vitest';
import { emptyProject, here, repository, run } from './project';

const project = inject('project');
const readPackages = (folder: string): Record<string, object> =>
  JSON.parse(readFileSync(join(folder, 'package-lock.json'), 'utf8')).packages;

function expectWorkingCommand(folder: string) {
  const maxmargin = (args: string, input?: string) =>
    run(folder, join(folder, 'node_modules/.bin/maxmargin'), args.split(' '), input);
  writeFileSync(join(folder, 'train.txt'), '2 QTY\ncups UNIT\nflour NAME\n\n3 QTY\neggs NAME\n\n'.repeat(10));
  expect(JSON.parse(maxmargin('train train.txt -o model.bin --json'))).toMatchObject({ stop: 'converged' });
  expect(JSON.parse(maxmargin('eval model.bin train.txt --json'))).toMatchObject({ accuracy: 1 });
  expect(maxmargin('predict model.bin', '3\ncups\nflour\n')).toMatch(/^3\sQTY\ncups\sUNIT\nflour\sNAME\n/);
}

test('the tarball and its dependencies have no install script and no native code', () => {
  const packages = Object.entries(readPackages(project));
  expect(packages.map(([path]) => path)).toContain('node_modules/maxmargin');
  expect(packages.filter(([, entry]) => 'hasInstallScript' in entry)).toEqual([]);
  const files = readdirSync(join(project, 'node_modules'), { recursive: true, encoding: 'utf8' });
  expect(files.filter((file) => /\.(node|gyp)$/.test(file))).toEqual([]);
});

test('every package bundled into the tarball has its licence there, and not its source', () => {
  const dist = join(project, 'node_modules/maxmargin/dist');
  const maps = readdirSync(dist, { recursive: true, encoding: 'utf8' }).filter((f) => f.endsWith('.map'));
  const sources = maps.flatMap((file) => JSON.parse(readFileSync(join(dist, file), 'utf8')).sources);
  const texts = maps.flatMap((file) => JSON.parse(readFileSync(join(dist, file), 'utf8')).sourcesContent);
  const foreign = texts.filter((_, index) => /node_modules|\.wasm$/.test(sources[index]));
  expect(new Set(foreign)).toEqual(new Set(['// Not included.']));
  const bundled = sources.flatMap(
    (source) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)\//.exec(source)?.[1].replace('/', '-') ?? [],
  );
  const licensed = readdirSync(join(dist, 'licences')).map((file) => file.replace(/-(LICENSE|NOTICE).*/, ''));
  expect(new Set(licensed)).toEqual(new Set(['assemblyscript', ...bundled]));
});

test('the command from the tarball trains, evaluates and predicts', () => {
  expectWorkingCommand(project);
});

test('the last commit installs from a local git URL', () => {
  const folder = emptyProject();
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const commit = run(repository, 'git', ['rev-parse', 'HEAD']).trim();
  run(folder, 'npm', ['install', `git+${pathToFileURL(repository)}#${commit}`]);
  expectWorkingCommand(folder);
  expect(run(folder, process.execPath, ['--print', "typeof require('maxmargin').train"])).toBe('function\n');
});

test('the lock files are tied to no registry', () => {
  const entries = [repository, here].flatMap((folder) => Object.entries(readPackages(folder)));
  expect(entries.filter(([, entry]) => 'resolved' in entry)).toEqual([]);
});
