import { configDefaults, defineConfig } from 'vitest/config';

export default defineConfig({
  plugins: [
    {
      name: 'wasm-from-file',
      enforce: 'pre',
      load: (id: string): string | null =>
        id.endsWith('.wasm')
          ? `import { readFileSync } from 'node:fs';
            export default () => new WebAssembly.Module(readFileSync(${JSON.stringify(id)}));`
          : null,
    },
  ],
  test: {
    include: ['test/**/*.test.ts'],
    // `npm run test:package` runs these.
    exclude: [...configDefaults.exclude, 'test/package/**'],
    // By default one core is left idle, which on two doubles the time.
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
});
