import { cpSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { install } from '../../scripts/install.js';
import { emptyProject, here, repository, run } from './project';

/** Packs the repository and installs the tarball into an empty project, which tests get by `inject('project')`. */
export default function setup({ provide }) {
  install(here);
  // Bun's install script moves its binary into place.
  run(here, 'npm', ['rebuild', 'bun']);

  const project = emptyProject();
  run(repository, 'npm', ['pack', '--pack-destination', project]);
  const tarball = readdirSync(project).find((name) => name.endsWith('.tgz'));
  run(project, 'npm', ['install', '--ignore-scripts', `./${tarball}`]);
  cpSync(join(here, 'consumer'), project, { recursive: true });
  provide('project', project);
  provide('tarball', join(project, tarball));
  return () => rmSync(project, { recursive: true });
}
