import path from 'node:path';
import { builtPlugin, guardPlugin, REFUSED_COMMAND } from './fixtures.ts';
import type { Row, Suite } from './measure.ts';
import { bunProgram } from './peers.ts';

/** pi and OpenCode run no shell line. They call an extension inside their own process, which starts Node for the hooks. */
export const extensions: Suite = {
  name: 'extensions',
  rounds: 51,
  rows(scratch) {
    const runtimes = { pi: process.execPath, opencode: bunProgram() };
    const built = (name: string, count: number, hook = {}) =>
      builtPlugin(path.join(scratch, name), guardPlugin(count, hook, { hosts: Object.keys(runtimes) }));
    const [one, ten, ruled] = [built('one', 1), built('ten', 10), built('ruled', 10, { if: 'Bash(git *push*)' })];

    return Object.entries(runtimes).flatMap(([host, runtime]) => {
      const call = (name: string, dir: string, command: string, ratio: number): Row => ({
        name: `${host}: ${name}`,
        command: [runtime, `${import.meta.dirname}/extension-call.mjs`, host, `${dir}/dist/${host}/bench`, command],
        cwd: dir,
        isRight: ({ status, stdout }) =>
          status === 0 && stdout.includes('Refused by the guard.') === (command === REFUSED_COMMAND),
        reportedMs: ({ stdout }) => JSON.parse(stdout).ms,
        target: { ratio },
      });
      return [
        call('tool call, 1 handler', one, REFUSED_COMMAND, 1.3),
        call('tool call, 10 handlers', ten, REFUSED_COMMAND, 1.3),
        call('a call that `if` rules out', ruled, 'ls -la', 0.1),
      ];
    });
  },
};
