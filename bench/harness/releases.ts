import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { fromRoot, scratchPath } from './paths';

export interface Release {
  /** The package's own folder. */
  root: string;
  /** A folder in which `maxmargin` names this release, as in a user's project. */
  project: string;
  version: string;
  library: typeof import('maxmargin');
}

async function open(root: string): Promise<Release> {
  const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const project = scratchPath(root === fromRoot('') ? 'current' : `release-${version}`);
  const link = join(project, 'node_modules/maxmargin');
  mkdirSync(join(project, 'node_modules'), { recursive: true });
  rmSync(link, { force: true });
  symlinkSync(root, link);
  // Without one, the repository's own would answer for the name.
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  return { root, project, version, library: await import(pathToFileURL(join(root, 'dist/index.js')).href) };
}

export const currentRelease = (): Promise<Release> => open(fromRoot(''));

/** The installed copy that MAXMARGIN_BASELINE names, if any. */
export async function baselineRelease(): Promise<Release | undefined> {
  const root = process.env.MAXMARGIN_BASELINE;
  return root ? open(resolve(root)) : undefined;
}
