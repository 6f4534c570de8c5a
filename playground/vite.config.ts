import type { UserConfig } from 'vite';

// `maxmargin` has no alias: it resolves through the package's `exports` to dist/, as it does for any user.
export default {
  base: './',
  build: { outDir: '../build/playground', emptyOutDir: true, modulePreload: false },
  worker: { format: 'es' },
  preview: { host: '127.0.0.1' },
} satisfies UserConfig;
