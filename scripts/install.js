// Plain JavaScript with no dependencies, because it runs before anything is installed.
import { execSync } from 'node:child_process';
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** @typedef {{ version: string, dependencies?: Record<string, string>, devDependencies?: Record<string, string> }} Manifest */

/**
 * @param {string} folder
 * @returns {Manifest | undefined}
 */
function readManifest(folder) {
  const file = join(folder, 'package.json');
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
}

/**
 * Runs `npm ci` in a folder, unless every dependency is already there at its pinned version.
 * @param {string} folder
 * @returns {void}
 */
export function install(folder) {
  const modules = join(folder, 'node_modules');
  // A linked node_modules belongs to another checkout, and `npm ci` would empty it.
  if (lstatSync(modules, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  const manifest = readManifest(folder);
  const pinned = Object.entries({ ...manifest?.dependencies, ...manifest?.devDependencies });
  if (pinned.every(([name, version]) => readManifest(join(modules, name))?.version === version)) return;
  console.error(`Installing the dependencies of ${join(folder, 'package.json')}`);
  execSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund', { cwd: folder, stdio: [0, 2, 2] });
}
