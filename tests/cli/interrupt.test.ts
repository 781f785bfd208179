import { expect, test } from 'vitest';
import { interrupt, SLOW_FILES, SLOW_HOOKS } from '../support/interrupt.ts';
import { buildPlugin } from '../support/project.ts';

test.runIf(process.platform === 'linux').each([
  ['test', 'SIGINT'],
  ['run slow --host copilot', 'SIGTERM'],
  ['run detached', 'SIGHUP'],
])('%s leaves no folder and no process behind on %s', async (command, signal) => {
  const project = buildPlugin(SLOW_HOOKS, { files: SLOW_FILES });
  expect(await interrupt(project, command.split(' '), signal)).toEqual({ signal, files: [], processes: [] });
});
