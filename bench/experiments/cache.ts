import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cpuSeconds } from '../harness/measure';
import { tell } from '../harness/report';

/** Returns the stored result for `key`, or else does the work. Both are JSON, and the key names every input. */
export type Cache = <Result>(key: unknown, work: () => Promise<Result>) => Promise<Result>;

export function openCache(folder: string, isFresh: boolean): Cache {
  if (isFresh) rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  return async (key, work) => {
    const name = JSON.stringify(key);
    const path = join(folder, `${createHash('sha256').update(name).digest('hex')}.json`);
    if (!existsSync(path)) {
      const start = cpuSeconds();
      writeFileSync(`${path}.${process.pid}`, JSON.stringify({ key, result: await work() }));
      renameSync(`${path}.${process.pid}`, path);
      tell(`  ${(cpuSeconds() - start).toFixed(1)} s ${name}`);
    }
    return JSON.parse(readFileSync(path, 'utf8')).result;
  };
}
