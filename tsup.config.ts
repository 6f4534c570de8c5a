import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, isAbsolute, resolve } from 'node:path';
import { defineConfig, type Options } from 'tsup';
import { toText } from './scripts/byte-text';

type Plugin = NonNullable<Options['esbuildPlugins']>[number];

/** `src/NAME/index.ts` is published as `maxmargin/NAME`, which has to be in package.json's `exports` too. */
const SUBPATHS = ['formats', 'inference'];
/** These are in src/parallel/. They need threads or sockets, so the edge builds leave them out. */
const NODE_SUBPATHS = ['threads', 'bullmq'];

/** The licence files of the packages whose code ends up inside dist/. */
const BUNDLED_LICENCES = [
  '@borewit/text-codec/LICENSE.txt',
  'assemblyscript/LICENSE',
  'assemblyscript/NOTICE',
  'chartist/LICENSE-MIT',
  'commander/LICENSE',
  'crc/LICENSE',
  'fastest-levenshtein/LICENSE.md',
  'papaparse/LICENSE',
  'preact/LICENSE',
  'preact-render-to-string/LICENSE',
  'tinypool/LICENSE',
  'yaml/LICENSE',
];

/** Above an uncaught error, Node prints the whole line that made it. */
const LINE_LIMIT = 1000;

const entriesWith = (subpaths: readonly string[]): Record<string, string> =>
  Object.fromEntries(
    ['index', ...subpaths.map((name) => `${name}/index`)].map((entry) => [entry, `src/${entry}.ts`]),
  );

const library = {
  ...entriesWith(SUBPATHS),
  ...Object.fromEntries(NODE_SUBPATHS.map((name) => [`${name}/index`, `src/parallel/${name}/index.ts`])),
};

/** This entry only decides where chunks end. */
const COMMON = { common: 'scripts/common-chunk.ts' };

/** Not a chunk is shared with the other entries, so this one is a single file. */
const predictEntry = { 'predict/index': 'src/predict.ts' };

/**
 * Gives each import of a .wasm file the function of bindings/wasm/files.d.ts, with the file inside as text. The text
 * is one long line, so it is kept apart from the call that can throw.
 */
const embeddedWasm: Plugin = {
  name: 'embedded-wasm',
  setup(build): void {
    build.onLoad({ filter: /\.wasm$/ }, ({ path }) => ({
      contents: `import { fromText } from '../bindings/wasm/byte-text';
        const bytes = () => fromText(${JSON.stringify(toText(readFileSync(path)))});
        export default () => new WebAssembly.Module(bytes());`,
    }));
  },
};

/** The same for edge runtimes. They compile no bytes, and their bundlers turn an import of the file into a module. */
const externalWasm = (suffix: string): Plugin => ({
  name: 'external-wasm',
  setup(build): void {
    build.onResolve({ filter: /^\.\/\w+\.wasm/ }, () => ({ external: true }));
    build.onLoad({ filter: /\.wasm$/ }, ({ path }) => ({
      contents: `import compiled from './${basename(path)}${suffix}'; export default () => compiled;`,
    }));
  },
});

/** The same for the command line, which is never bundled again, and so can read the file beside it. */
const wasmOnDisk: Plugin = {
  name: 'wasm-on-disk',
  setup(build): void {
    build.onLoad({ filter: /\.wasm$/ }, () => ({
      contents: `import { readFileSync } from 'node:fs';
        export default () => new WebAssembly.Module(readFileSync(new URL('core.wasm', import.meta.url)));`,
    }));
  },
};

/** Users see the names of errors and models when they log one, so these outlast minifying. */
const keptClassNames: Plugin = {
  name: 'kept-class-names',
  setup(build): void {
    build.onLoad({ filter: /(bindings.errors|src.analysis.model|src.model.predictor)\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(
        /^export class (\w+)\b.*\{$/gm,
        (head, name) => `${head} static name = '${name}';`,
      ),
      loader: 'ts',
    }));
  },
};

/**
 * esbuild makes a chunk for each set of entries that share code, and every chunk costs time to import. Once
 * the entries that need most of the `main` one import all of it, it is cut only where scripts/common-chunk.ts says.
 */
const fewChunks = (main: string, entries: RegExp): Plugin => ({
  name: 'few-chunks',
  setup(build): void {
    build.onResolve({ filter: /^main-entry$/ }, () => ({ path: resolve(main), sideEffects: true }));
    build.onLoad({ filter: entries }, ({ path }) => ({
      contents: `${readFileSync(path, 'utf8')}import 'main-entry';`,
      loader: 'ts',
    }));
  },
});

/**
 * tinypool is bundled, for Jest cannot load an ES module from CommonJS. It starts its threads from entry/worker.js
 * beside itself, which in a user's bundle is nowhere, so it is told to look in the installed dist/. It also needs
 * Node's timers, which jsdom replaces.
 */
const locatedPool: Plugin = {
  name: 'located-pool',
  setup(build): void {
    build.onLoad({ filter: /tinypool.dist.index\.js$/ }, ({ path }) => ({
      contents: `import { threadUrl } from ${JSON.stringify(resolve('src/parallel/threads/locate.ts'))};
        import { clearTimeout, setTimeout } from 'node:timers';
        ${readFileSync(path, 'utf8').replaceAll('import.meta.url', 'threadUrl()')}`,
    }));
  },
};

/** Only the command line shows an option's help. This loads any source file, so it comes last. */
const withoutHelp: Plugin = {
  name: 'without-help',
  setup(build): void {
    build.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(/\bhelp: ('[^'\\]*'|"[^"\\]*"|`.*`),?/g, ''),
      loader: 'ts',
    }));
  },
};

/** A predictor's few keys are as well listed as guessed at. */
const withoutGuesses: Plugin = {
  name: 'without-guesses',
  setup(build): void {
    build.onLoad({ filter: /fastest-levenshtein/ }, () => ({
      contents: 'export const closest = () => undefined, distance = () => 0;',
    }));
  },
};

/** Entries share chunks, so that each error class and the compiled core exist once. */
const shared: Options = {
  entry: library,
  target: 'es2022',
  splitting: true,
  removeNodeProtocol: false,
  minify: true,
  // Papa Parse would hand itself to an AMD loader on the page, and export nothing.
  define: { define: 'undefined' },
  esbuildPlugins: [
    embeddedWasm,
    keptClassNames,
    fewChunks(
      'src/index.ts',
      /src.(parallel.)?((formats|formats.rasa|threads|bullmq).index|threads.thread)\.ts$/,
    ),
    locatedPool,
    withoutHelp,
  ],
  esbuildOptions(options): void {
    options.lineLimit = LINE_LIMIT;
    // Its build for Node requires `process` and `buffer`, and cannot be tree-shaken.
    options.alias = { yaml: './node_modules/yaml/browser/index.js' };
  },
};

/**
 * For the files that a page may load as they are. Terser's output gzips 3% smaller than esbuild's, and takes longer
 * to make. It may not move a function to where it is called, which would make a closure for each call.
 */
const smallest = (sourceMap: boolean): Options => ({
  sourcemap: sourceMap,
  minify: 'terser',
  // Only esbuild can shorten the names that chunks import from each other.
  minifyIdentifiers: true,
  terserOptions: {
    ecma: 2020,
    sourceMap,
    compress: { inline: false, reduce_funcs: false },
    format: { max_line_len: LINE_LIMIT },
  },
});

function copyLicences(): void {
  mkdirSync('dist/licences', { recursive: true });
  for (const file of BUNDLED_LICENCES) {
    copyFileSync(`node_modules/${file}`, `dist/licences/${file.replaceAll('/', '-')}`);
  }
}

/**
 * The maps keep the text of this package's sources only, and that once. Tools warn of a source that has none, hence the
 * note.
 */
function trimSourceMaps(files: readonly string[], isKept: RegExp): void {
  for (const file of files.filter((name) => name.endsWith('.js.map'))) {
    const map: { sources: string[]; sourcesContent?: string[] } = JSON.parse(
      readFileSync(`dist/${file}`, 'utf8'),
    );
    const sourcesContent = map.sources.map((source, index) =>
      isKept.test(source) && !isAbsolute(source) && !/node_modules|\.wasm$/.test(source)
        ? map.sourcesContent?.[index]
        : '// Not included.',
    );
    // What Terser cannot trace to a source is put down to the built file, by its whole path.
    const sources = map.sources.map((source) => (isAbsolute(source) ? basename(source) : source));
    writeFileSync(`dist/${file}`, JSON.stringify({ ...map, sources, sourcesContent }));
  }
}

/** The files in dist/ that are the command line's, or all others. */
const builtFiles = (ofCommand: boolean): string[] =>
  readdirSync('dist', { recursive: true, encoding: 'utf8' }).filter(
    (file) => file.startsWith('cli') === ofCommand,
  );

const esm: Options = {
  ...shared,
  ...smallest(true),
  name: 'esm',
  entry: {
    ...library,
    ...COMMON,
    thread: 'src/parallel/threads/thread.ts',
    'entry/worker': 'node_modules/tinypool/dist/entry/worker.js',
  },
  format: 'esm',
  onSuccess: async (): Promise<void> => {
    for (const file of ['common.js', 'common.js.map']) rmSync(`dist/${file}`);
    copyLicences();
    trimSourceMaps(builtFiles(false), /./);
  },
};

/** It shares no chunk with the library, for a short run would spend a fifth of its time in loading those. */
const command: Options = {
  ...shared,
  name: 'command',
  entry: { cli: 'src/cli/main.ts' },
  format: 'esm',
  sourcemap: true,
  // Commander is CommonJS.
  banner: {
    js: "import { createRequire as requireAt } from 'node:module'; const require = requireAt(import.meta.url);",
  },
  esbuildPlugins: [
    wasmOnDisk,
    keptClassNames,
    fewChunks(
      'src/cli/main.ts',
      /src.((formats.rasa|parallel.(threads|bullmq)).index|cli.report.pages)\.ts$/,
    ),
    locatedPool,
  ],
  esbuildOptions(options, context): void {
    shared.esbuildOptions?.(options, context);
    options.chunkNames = 'cli-[name]-[hash]';
  },
  onSuccess: async (): Promise<void> => {
    copyFileSync('build/core.wasm', 'dist/core.wasm');
    trimSourceMaps(builtFiles(true), /src.cli/);
  },
};

// With `treeshake`, Rollup turns the chunks into CommonJS and leaves their syntax as it is.
const cjs: Options = {
  ...shared,
  name: 'cjs',
  format: 'cjs',
  treeshake: true,
  esbuildOptions(options, context): void {
    shared.esbuildOptions?.(options, context);
    // Jest allows no import() in CommonJS.
    options.supported = { 'dynamic-import': false };
  },
};

const predict: Options = {
  ...shared,
  name: 'predict',
  entry: predictEntry,
  splitting: false,
  esbuildPlugins: [embeddedWasm, keptClassNames, withoutGuesses, withoutHelp],
};

const predictBuilds: Options[] = [
  { ...predict, ...smallest(false), format: 'esm' },
  { ...predict, format: 'cjs' },
];

const declarations: Options = {
  name: 'types',
  entry: { ...library, ...predictEntry },
  format: ['esm', 'cjs'],
  dts: { only: true },
};

/** What each edge runtime's bundler wants after the name of a .wasm file. */
const WASM_SUFFIXES = { workerd: '', 'edge-light': '?module' };

const edgeBuilds = Object.entries(WASM_SUFFIXES).flatMap(([condition, suffix]) =>
  [
    { base: { ...shared, entry: { ...entriesWith(SUBPATHS), ...COMMON } }, wasm: 'core.wasm', plugins: [] },
    { base: predict, wasm: 'predict/predict.wasm', plugins: [withoutGuesses] },
  ].map(
    ({ base, wasm, plugins }): Options => ({
      ...base,
      name: condition,
      format: 'esm',
      outExtension: () => ({ js: `.${condition}.js` }),
      esbuildPlugins: [externalWasm(suffix), keptClassNames, ...plugins, withoutHelp],
      onSuccess: async (): Promise<void> => {
        rmSync(`dist/common.${condition}.js`, { force: true });
        copyFileSync(`build/${basename(wasm)}`, `dist/${wasm}`);
      },
    }),
  ),
);

export default defineConfig((): Options[] => {
  // The builds run side by side, so tsup's own `clean` would let one delete another's files.
  rmSync('dist', { recursive: true, force: true });
  if (process.env.MAXMARGIN_BUILD === 'fast') return [esm, command, cjs, ...predictBuilds];
  return [esm, command, cjs, ...predictBuilds, declarations, ...edgeBuilds];
});
