import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Most tests run hooks in a POSIX shell, or use names and links that Windows refuses. These do not. */
const ON_WINDOWS = [
  'tests/cli/any-system.test.ts',
  'tests/audit/results.test.ts',
  'tests/unit/{matchers,mutex,patch,results,tool-matcher}.test.ts',
];

/** The contract suite is a quarter of the real-host tests' work. Started late, it would leave a core idle at the end. */
class ContractFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const isContract = ({ moduleId }: TestSpecification) => Number(moduleId.endsWith('/hosts/contract.test.ts'));
    return (await super.sort(files)).sort((a, b) => isContract(b) - isContract(a));
  }
}

export default defineConfig({
  test: {
    // The tests mostly wait for processes, so even two cores are better used by three workers.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    sequence: { sequencer: ContractFirst },
    globalSetup: 'tests/support/bundle-cli-thread.ts',
    projects: [
      {
        resolve: { alias: { lib: `${import.meta.dirname}/src-hooks/lib` } },
        test: {
          name: 'unit',
          include: process.platform === 'win32' ? ON_WINDOWS : ['tests/**/*.test.ts'],
          exclude: ['tests/hosts/**', 'tests/windows/**'],
          testTimeout: 60_000,
          // Files share their worker's modules, so the generator loads once for each worker. A support file is
          // therefore run only once, and must not call `beforeEach` as it loads.
          isolate: false,
          unstubEnvs: true,
          restoreMocks: true,
        },
      },
      {
        test: {
          name: 'hosts',
          include: ['tests/hosts/**/*.test.ts'],
          testTimeout: 600_000,
          hookTimeout: 600_000,
          isolate: false,
        },
      },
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
