import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    projects: [
      {
        resolve: { alias: { lib: `${import.meta.dirname}/src-hooks/lib` } },
        test: { name: 'unit', include: ['tests/**/*.test.ts'], exclude: ['tests/hosts/**'], testTimeout: 60_000 },
      },
      { test: { name: 'hosts', include: ['tests/hosts/**/*.test.ts'], testTimeout: 240_000, hookTimeout: 600_000 } },
    ],
  },
});
