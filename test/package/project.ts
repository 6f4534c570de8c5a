import { spawnSync } from 'node:child_process';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const here = fileURLToPath(new URL('.', import.meta.url));
export const repository = join(here, '../..');

/** A program that this folder's package.json installs. */
export const installed = (program: string) => join(here, 'node_modules/.bin', program);

/** Runs a program and returns its standard output; a failure throws with everything that it printed. */
export function run(cwd: string, program: string, args: string[], input = '') {
  const env = { ...process.env, DENO_NO_UPDATE_CHECK: '1', DO_NOT_TRACK: '1', NO_COLOR: '1' };
  const result = spawnSync(program, args, { cwd, env, input, encoding: 'utf8', timeout: 280_000 });
  if (result.error) throw result.error;
  if (result.status === 0) return result.stdout;
  throw new Error(`${program} ${args.join(' ')} failed:\n${result.stdout}${result.stderr}`);
}

/** A new folder outside the repository, so that nothing resolves through the repository's node_modules. */
export function emptyProject() {
  const folder = mkdtempSync(join(tmpdir(), 'maxmargin-consumer-'));
  writeFileSync(join(folder, 'package.json'), '{ "private": true }\n');
  return folder;
}
