import { randomUUID } from 'node:crypto';
import {
  closeSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  openSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';

function copyAccess(file: number, { uid, gid, mode }: Stats): void {
  try {
    // The group comes first, for only root may give a file away.
    fchownSync(file, -1, gid);
    fchownSync(file, uid, -1);
  } catch {
    // The file then belongs to whoever writes it.
  }
  fchmodSync(file, mode);
}

/** Writes a new file beside `path`, and removes it again unless `use` has moved it. */
function withTemporary(path: string, bytes: Uint8Array, use: (temporary: string) => void): void {
  const old = statSync(path, { throwIfNoEntry: false });
  const temporary = join(dirname(path), `.maxmargin-${randomUUID()}.tmp`);
  const file = openSync(temporary, 'wx', old ? 0o600 : 0o666);
  try {
    try {
      // Unlike a single `write`, this goes on after a short one, and so meets the error.
      writeFileSync(file, bytes);
      if (old) copyAccess(file, old);
      fsyncSync(file);
    } finally {
      closeSync(file);
    }
    use(temporary);
  } finally {
    rmSync(temporary, { force: true });
  }
}

/** Replaces the file whole or not at all, and keeps its mode and owner. `path` must be no link. */
export const replaceFile = (path: string, bytes: Uint8Array): void =>
  withTemporary(path, bytes, (temporary) => renameSync(temporary, path));

/** Throws as `replaceFile` would in a folder that is read-only or full, and changes nothing. */
export const probeFolderOf = (path: string): void => withTemporary(path, new Uint8Array(1024), () => {});
