import { existsSync } from 'node:fs';
import type { Checkpoint } from '../../train/options/options';
import { failLater } from '../terminal/terminal';
import { type Output, writeOutput } from './output-files';
import { readBytes } from './read-files';

/** A checkpoint that cannot be written is no reason to lose the run that it should protect. */
export function checkpointIn(file: Output): Checkpoint {
  let hasFailed = false;
  return {
    read: () => (existsSync(file.path) ? readBytes(file.path) : undefined),
    write: (bytes) =>
      writeOutput(file, bytes).catch(({ message }: Error) => {
        if (!hasFailed) failLater(`${message}; training goes on`);
        hasFailed = true;
      }),
  };
}
