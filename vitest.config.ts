import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    // The tests mostly wait for processes, so even two cores are better used by three workers.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    globalSetup: 'tests/support/bundle-cli-thread.ts',
    projects: [
      {
        resolve: { alias: { lib: `${import.meta.dirname}/src-hooks/lib` } },
        test: {
          name: 'unit',
          include: ['tests/**/*.test.ts'],
          exclude: ['tests/hosts/**', 'tests/windows/**'],
          testTimeout: 60_000,
          // Files share their worker's modules, so the generator loads once for each worker. A support file is
          // therefore run only once, and must not call `beforeEach` as it loads.
          isolate: false,
          unstubEnvs: true,
          restoreMocks: true,
        },
      },
      { test: { name: 'hosts', include: ['tests/hosts/**/*.test.ts'], testTimeout: 240_000, hookTimeout: 600_000 } },
      {
        test: {
          name: 'windows',
          include: ['tests/windows/*.test.ts'],
          globalSetup: 'tests/windows/support/set-up.ts',
          testTimeout: 900_000,
          hookTimeout: 300_000,
        },
      },
    ],
  },
});
