import { mkdirSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** A path relative to the root of the repository. */
export function fromRoot(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

/** A place for a model, converted data or a compiled peer. The next run overwrites it. */
export function scratchPath(name: string): string {
  mkdirSync(fromRoot('.cache/bench'), { recursive: true });
  return fromRoot(`.cache/bench/${name}`);
}

/** Writes a scratch file and returns its path. */
export function writeScratch(name: string, content: string | Uint8Array): string {
  const path = scratchPath(name);
  writeFileSync(path, content);
  return path;
}
