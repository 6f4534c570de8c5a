import { existsSync } from 'node:fs';
import type { Checkpoint } from '../learners/options';
import { type Output, writeOutput } from './output-files';
import { readBytes } from './read-files';

export const checkpointIn = (file: Output): Checkpoint => ({
  read: () => (existsSync(file.path) ? readBytes(file.path) : undefined),
  write: (bytes) => writeOutput(file, bytes),
});
