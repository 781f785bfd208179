import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { BOTH, install } from '../support/installed.ts';
import { buildPlugin } from '../support/project.ts';

const FS = `require('node:fs')`;
const pre = (code, more = {}) => ({ event: 'PreToolUse', code, ...more });
const ids = (from, count) => Array.from({ length: count }, (_, index) => `quiet-${from + index}`);
const quiet = (list) => Object.fromEntries(list.map((id) => [id, pre(`() => ${FS}.appendFileSync('ran', '${id} ')`)]));
const crash = pre(`() => process.kill(process.pid, 'SIGKILL')`, { onError: 'continue' });

/** The first call makes the folder that a progress file goes in. */
function warmed(hooks, host) {
  const plugin = install(buildPlugin(hooks, { hosts: [host] }), host);
  const [ran, folder] = [path.join(plugin.cwd, 'ran'), path.join(plugin.data, 'code/plugin')];
  plugin.fire('bash');
  fs.removeSync(ran);
  return {
    ...plugin,
    ran: () => fs.readFileSync(ran, 'utf8').trim().split(' '),
    progressFiles: () => fs.readdirSync(folder).filter((name) => name.startsWith('progress')),
  };
}

test.each(BOTH)('%s: in a long run each hook runs once, and each crash is blamed on its own hook', (host) => {
  const [first, second, third] = [ids(0, 25), ids(25, 25), ids(50, 3)];
  const plugin = warmed(
    {
      ...quiet(first),
      one: crash,
      ...quiet(second),
      two: crash,
      ...quiet(third),
      guard: pre(`() => ({ deny: 'guarded' })`),
    },
    host,
  );
  const { deny, message } = plugin.fire('bash');
  expect([deny, message.match(/acme\/[\w-]+/g)]).toEqual(['guarded', ['acme/one', 'acme/two']]);
  expect(plugin.ran()).toEqual([...first, ...second, ...third]);
  expect(plugin.progressFiles()).toEqual([]);
});

test('what hooks say in a long run survives a crash, and is never written to the disk', () => {
  const copyProgress = `(_, { dataDir }) => {
    const file = dataDir + '/code/plugin/progress-' + process.pid;
    if (${FS}.existsSync(file)) ${FS}.copyFileSync(file, 'progress');
  }`;
  const doomed = `() => { setTimeout(() => process.kill(process.pid, 'SIGKILL'), 20); return { deny: 'private reason' }; }`;
  const plugin = warmed(
    {
      ...quiet(ids(0, 20)),
      speaks: pre(`() => ({ context: 'private context' })`),
      ...quiet(ids(20, 2)),
      copies: pre(copyProgress),
      doomed: pre(doomed, { onError: 'continue' }),
    },
    'claude',
  );
  expect(plugin.fire('bash')).toMatchObject({ context: 'private context', deny: 'private reason' });
  const progress = fs.readFileSync(path.join(plugin.cwd, 'progress'), 'utf8');
  expect(progress).toContain('begin');
  expect(progress).not.toContain('private');
});
