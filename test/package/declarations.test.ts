import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { repository, run } from './project';

const project = inject('project');
const tsc = join(repository, 'node_modules/typescript/bin/tsc');

test.each([
  { moduleResolution: 'node16', module: 'node16', file: 'node16.mts' },
  { moduleResolution: 'node16', module: 'node16', file: 'node16.cts' },
  { moduleResolution: 'bundler', module: 'esnext', file: 'bundler.ts' },
  { moduleResolution: 'node10', module: 'commonjs', file: 'node10.ts' },
])('a strict consumer compiles as $file', ({ file, ...modules }) => {
  copyFileSync(join(project, 'typed.ts'), join(project, file));
  const compilerOptions = { ...modules, target: 'es2022', strict: true, noEmit: true, types: [] };
  writeFileSync(join(project, 'tsconfig.types.json'), JSON.stringify({ compilerOptions, files: [file] }));
  expect(run(project, process.execPath, [tsc, '--project', 'tsconfig.types.json'])).toBe('');
});
