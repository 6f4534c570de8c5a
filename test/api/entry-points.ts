import { readFileSync } from 'node:fs';
import { posix } from 'node:path';

const { name, exports } = JSON.parse(readFileSync('package.json', 'utf8'));

/** Each name that users import, with its source file. */
export const entryPoints = Object.entries(exports)
  .filter(([, conditions]) => conditions['maxmargin-source'])
  .map(([subpath, conditions]) => ({
    name: posix.join(name, subpath),
    file: conditions['maxmargin-source'],
  }));
