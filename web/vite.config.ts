import { readFileSync } from 'node:fs';
import { defineConfig, type Plugin } from 'vitest/config';

/** Chromium would fetch the tab's icon again at each change of the address, and so at each selection. */
const inlineIcon: Plugin = {
  name: 'inline-icon',
  transformIndexHtml: () => {
    const href = `data:image/svg+xml;base64,${readFileSync(new URL('public/icon.svg', import.meta.url), 'base64')}`;
    return [{ tag: 'link', attrs: { rel: 'icon', href }, injectTo: 'head' }];
  },
};

export default defineConfig({
  base: './',
  plugins: [inlineIcon],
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
