import { existsSync } from 'node:fs';
import { fromRoot } from './paths';
import { tell } from './report';
import { run } from './run';

const PACKAGES = ['python=3.11', 'python-crfsuite=0.9.12'];

/** The Python named by MAXMARGIN_PYTHON, or else one with python-crfsuite that is installed on first use. */
function interpreter(): string {
  if (process.env.MAXMARGIN_PYTHON) return process.env.MAXMARGIN_PYTHON;
  const prefix = fromRoot('.cache/crfsuite');
  const path = `${prefix}/bin/python`;
  if (!existsSync(path)) {
    tell(`Installing ${PACKAGES.join(' and ')} from conda-forge into ${prefix}`);
    run(
      ['micromamba', 'create', '-y', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...PACKAGES],
      'Install micromamba, or set MAXMARGIN_PYTHON to a Python (3.11 or later) that has python-crfsuite.',
    );
  }
  return path;
}

/** The command that runs a script in bench/, leaving no bytecode beside it. */
export function python(script: string, ...args: readonly string[]): string[] {
  return [interpreter(), '-B', fromRoot(`bench/${script}`), ...args];
}
