import fs, { type Stats } from 'node:fs';
import { dirname, join } from 'node:path';

function copyAccess(file: number, { uid, gid, mode }: Stats): void {
  try {
    // The group comes first, for only root may give a file away.
    fs.fchownSync(file, -1, gid);
    fs.fchownSync(file, uid, -1);
  } catch {
    // The file then belongs to whoever writes it.
  }
  fs.fchmodSync(file, mode);
}

/** Writes a new file beside `path`, which then either takes its place or is removed again. */
function writeBeside(path: string, bytes: Uint8Array, replaces: boolean): void {
  const old = fs.statSync(path, { throwIfNoEntry: false });
  // The name need not be hard to guess, since 'wx' refuses a file that exists.
  const temporary = join(
    dirname(path),
    `.maxmargin-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`,
  );
  const file = fs.openSync(temporary, 'wx', old ? 0o600 : 0o666);
  try {
    try {
      // Unlike a single `write`, this goes on after a short one, and so meets the error.
      fs.writeFileSync(file, bytes);
      if (old) copyAccess(file, old);
      if (replaces) fs.fsyncSync(file);
    } finally {
      fs.closeSync(file);
    }
    if (replaces) fs.renameSync(temporary, path);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

/** Replaces the file whole or not at all, and keeps its mode and owner. `path` must be no link. */
export const replaceFile = (path: string, bytes: Uint8Array): void => writeBeside(path, bytes, true);

/** Throws as `replaceFile` would in a folder that is read-only or full, and changes nothing. */
export const probeFolderOf = (path: string): void => writeBeside(path, new Uint8Array(1024), false);
