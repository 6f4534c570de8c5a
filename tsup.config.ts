import { copyFileSync, mkdirSync, rmSync } from 'node:fs';
import { defineConfig, type Options } from 'tsup';

/** `src/NAME/index.ts` is published as `maxmargin/NAME`, through the pattern in package.json's `exports`. */
const SUBPATHS = ['formats', 'inference'];
/** These need threads or sockets, so the edge builds leave them out. */
const NODE_SUBPATHS = ['threads', 'bullmq'];

/** The licence files of the packages whose code ends up inside dist/. */
const BUNDLED_LICENCES = [
  'assemblyscript/LICENSE',
  'assemblyscript/NOTICE',
  'crc/LICENSE',
  'csv-parse/LICENSE',
  'csv-stringify/LICENSE',
  'fastest-levenshtein/LICENSE.md',
];

const entriesWith = (subpaths: readonly string[]): Record<string, string> =>
  Object.fromEntries(
    ['index', ...subpaths.map((name) => `${name}/index`)].map((entry) => [entry, `src/${entry}.ts`]),
  );

const library = entriesWith([...SUBPATHS, ...NODE_SUBPATHS]);

/** Entries share chunks, so that each error class and the compiled core exist once. */
const shared: Options = {
  entry: library,
  target: 'es2022',
  splitting: true,
  removeNodeProtocol: false,
  loader: { '.wasm': 'base64' },
};

function copyLicences(): void {
  mkdirSync('dist/licences', { recursive: true });
  for (const file of BUNDLED_LICENCES) {
    copyFileSync(`node_modules/${file}`, `dist/licences/${file.replace('/', '-')}`);
  }
}

const esm: Options = {
  ...shared,
  name: 'esm',
  entry: { ...library, cli: 'src/cli/main.ts', thread: 'src/threads/thread.ts' },
  format: 'esm',
  onSuccess: async (): Promise<void> => copyLicences(),
};

// With `treeshake`, Rollup turns the chunks into CommonJS and leaves their syntax as it is.
const cjs: Options = { ...shared, name: 'cjs', format: 'cjs', treeshake: true };

const declarations: Options = { name: 'types', entry: library, format: ['esm', 'cjs'], dts: { only: true } };

/** Edge runtimes do not compile bytes, so this build leaves the import of core.wasm to their bundlers. */
function edge(condition: 'workerd' | 'edge-light'): Options {
  return {
    ...shared,
    name: condition,
    entry: entriesWith(SUBPATHS),
    format: 'esm',
    outExtension: () => ({ js: `.${condition}.js` }),
    esbuildOptions(options): void {
      options.conditions = [`maxmargin-${condition}`, 'module'];
    },
    esbuildPlugins: [
      {
        name: 'external-wasm',
        setup(build): void {
          build.onResolve({ filter: /\/core\.wasm(\?module)?$/ }, ({ path }) => ({
            path: `.${path.slice(path.lastIndexOf('/'))}`,
            external: true,
          }));
        },
      },
    ],
    onSuccess: async (): Promise<void> => copyFileSync('build/core.wasm', 'dist/core.wasm'),
  };
}

export default defineConfig((): Options[] => {
  // The builds run side by side, so tsup's own `clean` would let one delete another's files.
  rmSync('dist', { recursive: true, force: true });
  if (process.env.MAXMARGIN_BUILD === 'fast') return [esm, cjs];
  return [esm, cjs, declarations, edge('workerd'), edge('edge-light')];
});
