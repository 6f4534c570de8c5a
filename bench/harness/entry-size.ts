import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';

/** In bytes after gzip at its default level, the wasm included. */
export interface EntrySize {
  /** A minified bundle of everything that the entry exports. */
  bundled: number;
  /** The files that the entry loads, each gzipped by itself, as a server would send them. */
  served: number;
}

export function entrySize(path: string): EntrySize {
  const { outputFiles, metafile } = buildSync({
    entryPoints: [path],
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
    metafile: true,
    logLevel: 'error',
  });
  const files = Object.keys(metafile.inputs).map((file) => readFileSync(resolve(file)));
  return {
    bundled: gzipSync(outputFiles[0].contents).length,
    served: files.reduce((sum, file) => sum + gzipSync(file).length, 0),
  };
}
