import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { createInterface } from 'node:readline';
import { build } from 'esbuild';
import { expect } from 'vitest';

/** The binary itself, for the script in .bin would pass on neither a file descriptor nor a signal. */
const WORKERD: string = createRequire(import.meta.url)('workerd').default;

/**
 * Bundles a worker into `folder` as Wrangler does: with its export conditions, a .wasm file as a compiled module and a
 * .bin file as bytes. Node compatibility is off. Returns the names of those modules.
 */
export async function bundleWorker(entry: string, folder: string, condition: string, date: string) {
  mkdirSync(folder, { recursive: true });
  const modules = new Map<string, string>();
  const setup = (plugin) =>
    plugin.onResolve({ filter: /\.(bin|wasm|wasm\?module)$/ }, ({ path, resolveDir }) => {
      const file = basename(path, '?module');
      copyFileSync(join(resolveDir, path.replace('?module', '')), join(folder, file));
      modules.set(basename(path), `${file.endsWith('.bin') ? 'data' : 'wasm'} = embed "${file}"`);
      return { path: `./${basename(path)}`, external: true };
    });
  const { warnings } = await build({
    entryPoints: [entry],
    outfile: join(folder, 'worker.js'),
    bundle: true,
    format: 'esm',
    conditions: [condition, 'worker', 'browser'],
    plugins: [{ name: 'modules', setup }],
  });
  expect(warnings).toEqual([]);
  const listed = [['worker.js', 'esModule = embed "worker.js"'], ...modules];
  writeFileSync(
    join(folder, 'config.capnp'),
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [(name = "main", worker = (
        compatibilityDate = "${date}",
        modules = [${listed.map(([name, content]) => `(name = "${name}", ${content})`)}],
      ))],
      sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")],
    );`,
  );
  return [...modules.keys()].sort();
}

/** Serves a bundled worker on a free port of the loopback address. */
export async function serveWorker(folder: string) {
  const server = spawn(WORKERD, ['serve', 'config.capnp', '--control-fd=3'], {
    cwd: folder,
    stdio: ['ignore', 'inherit', 'inherit', 'pipe'],
  });
  const exit = once(server, 'exit');
  const stop = async () => {
    server.kill('SIGKILL');
    await exit;
  };
  for await (const line of createInterface(server.stdio[3]))
    return { url: `http://127.0.0.1:${JSON.parse(line).port}`, stop };
  throw new Error('workerd ended before it listened');
}
