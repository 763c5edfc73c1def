import { defineConfig } from 'vitest/config';

export default defineConfig({
  base: './',
  build: {
    // The binary embeds these files by name.
    modulePreload: false,
    rollupOptions: { output: { entryFileNames: 'app.js', assetFileNames: 'app[extname]' } },
  },
  test: {
    fileParallelism: false,
    projects: [
      { test: { name: 'unit', include: ['test/*.test.ts'], env: { TZ: 'Europe/Amsterdam' } } },
      {
        test: {
          name: 'e2e',
          include: ['e2e/*.test.ts'],
          testTimeout: 30_000,
          hookTimeout: 60_000,
          expect: { poll: { timeout: 8000, interval: 40 } },
        },
      },
    ],
  },
});
