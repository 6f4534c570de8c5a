import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { optionError } from '../../bindings/errors';
import type { Checkpoint } from '../learners/options';
import { checkWritable, writeWhole } from './model-files';
import { readBytes } from './read-files';

const WHAT = 'the checkpoint';

/** The checkpoint in a file, which is none of the run's `inputs` and `outputs`. */
export function checkpointAt(
  path: string,
  inputs: readonly string[],
  outputs: readonly string[],
): Checkpoint {
  if (path === '' || path === '-' || outputs.some((output) => resolve(output) === resolve(path)))
    throw optionError('--checkpoint needs the name of a file of its own');
  checkWritable(path, inputs, WHAT);
  return {
    read: () => (existsSync(path) ? readBytes(path) : undefined),
    write: (bytes) => writeWhole(path, bytes, WHAT),
  };
}
