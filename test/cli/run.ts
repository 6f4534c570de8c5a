import { spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect } from 'vitest';

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

export const CHUNKS =
  'The DT B-NP\ncafé NN I-NP\nsat VBD B-VP\n. . O\n\nA DT B-NP\ndog NN I-NP\nran VBD B-VP\n. . O\n\n'.repeat(
    10,
  );

/** A scratch folder in which to run the built command line. Arguments are split at spaces. */
export function workspace() {
  const folder = mkdtempSync(join(tmpdir(), 'maxmargin-cli-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  const argumentsOf = (line) => [CLI, ...line.split(' ').filter(Boolean)];
  const path = (name) => join(folder, name);
  const run = (line, input = '') =>
    spawnSync(process.execPath, argumentsOf(line), { cwd: folder, input, encoding: 'utf8' });
  return {
    folder,
    path,
    write: (name, content) => writeFileSync(path(name), content),
    read: (name) => readFileSync(path(name)),
    run,
    /** The output of a run that must end well and say nothing else. */
    succeed(line, input) {
      const { status, stdout, stderr } = run(line, input);
      expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
      return stdout;
    },
    /** Runs a script in which `maxmargin` is the command line. */
    inShell: (script: string) =>
      spawnSync('sh', ['-c', `maxmargin() { "${process.execPath}" "${CLI}" "$@"; }; ${script}`], {
        cwd: folder,
        encoding: 'utf8',
      }),
    start: (line) => spawn(process.execPath, argumentsOf(line), { cwd: folder }),
  };
}
