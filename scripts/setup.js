// Brings node_modules, the core and a quick build of dist/ up to date, and skips what already is.
// With --full, dist/ is the build that is published, with its declarations and edge builds.
import { execSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { install } from './install.js';

const FULL_OUTPUTS = [
  'dist/index.d.ts',
  'dist/index.d.cts',
  'dist/index.workerd.js',
  'dist/index.edge-light.js',
];
const isFull = process.argv.includes('--full');

/**
 * When a file, or anything in a folder, last changed; 0 if it is missing.
 * @param {string} path
 * @returns {number}
 */
function lastChange(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  const children = stats?.isDirectory() ? readdirSync(path) : [];
  return Math.max(stats?.mtimeMs ?? 0, ...children.map((name) => lastChange(join(path, name))));
}

/**
 * @param {{ title: string, inputs: string[], outputs: string[], command: string }} step
 * @returns {void}
 */
function runIfStale({ title, inputs, outputs, command }) {
  if (Math.min(...outputs.map(lastChange)) > Math.max(...inputs.map(lastChange))) return;
  console.error(title);
  execSync(command, { stdio: [0, 2, 2], env: { ...process.env, MAXMARGIN_BUILD: isFull ? 'full' : 'fast' } });
}

install('.');
runIfStale({
  title: 'Compiling the core',
  inputs: ['assembly', 'asconfig.json', 'asconfig.inline.js', 'scripts', 'package-lock.json'],
  outputs: ['build/core.wasm', 'build/predict.wasm'],
  command: 'npm run --silent build:core',
});
runIfStale({
  title: 'Bundling',
  inputs: ['build/core.wasm', 'bindings', 'src', 'package.json', 'tsconfig.json', 'tsup.config.ts'],
  outputs: ['dist/index.js', 'dist/index.cjs', ...(isFull ? FULL_OUTPUTS : [])],
  command: 'npx tsup --silent',
});
