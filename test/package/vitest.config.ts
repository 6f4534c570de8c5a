import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/package/*.test.ts'],
    globalSetup: 'test/package/install-tarball.ts',
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
