import { once } from 'node:events';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fs from 'fs-extra';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { openSandbox } from '../../build/testing/real/sandbox.ts';
import { describeIsolated } from '../support/hosts.ts';

afterEach(() => vi.unstubAllEnvs());

function markedFolder() {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "marked o'x $y ")));
  onTestFinished(() => fs.remove(folder));
  fs.writeFileSync(join(folder, 'marker'), 'intact');
  return folder;
}

async function open(options = {}) {
  const sandbox = await openSandbox(options);
  onTestFinished(sandbox.close);
  return { ...sandbox, sh: (line, ...args) => sandbox.start(['sh', '-c', line, 'sh', ...args]).finish() };
}

describeIsolated('isolation', () => {
  test('passes on no variable, and gives a scratch HOME', async () => {
    vi.stubEnv('OUTER_VARIABLE', 'outer');
    const { sh, home } = await open();
    expect((await sh('touch ~/new && env')).stdout).not.toContain('OUTER_VARIABLE');
    expect(fs.readdirSync(home)).toEqual(['new']);
  });

  test('lets nothing outside the scratch folder change', async () => {
    const [shown, unshown] = [markedFolder(), markedFolder()];
    const { sh } = await open({ readable: [shown] });
    expect((await sh('cat "$1/marker"', shown)).stdout).toBe('intact');
    for (const folder of [shown, unshown]) {
      await sh('mount -o remount,bind,rw "$1"; touch "$1/new"; echo changed >"$1/marker"; rm "$1/marker"', folder);
      expect(fs.readdirSync(folder)).toEqual(['marker']);
      expect(fs.readFileSync(join(folder, 'marker'), 'utf8')).toBe('intact');
    }
  });

  test.runIf(process.platform === 'linux')('mounts nothing else of the machine writable', async () => {
    const { sh, root } = await open();
    const mounts = (await sh('cat /proc/self/mounts')).stdout.split('\n').map((line) => line.split(' '));
    const writable = mounts.filter((fields) => fields[3]?.startsWith('rw')).map((fields) => fields[1]);
    const ownOrHarmless = /^\/(tmp|proc|dev\/(shm|pts|null|zero|random|urandom|tty))$/;
    expect(writable.filter((point) => !ownOrHarmless.test(point))).toEqual([root]);
  });

  test("hides the user's HOME but for what is named, and never shows all of it", async () => {
    const home = markedFolder();
    fs.outputFileSync(join(home, 'tools/marker'), 'needed');
    vi.stubEnv('HOME', home);
    const { sh } = await open({ readable: [join(home, 'tools')] });
    expect((await sh('cat "$1/marker" "$1/tools/marker"', home)).stdout).toBe('needed');
    await expect(openSandbox({ readable: [home] })).rejects.toThrow('whole HOME');
  });

  test('reaches its own listener, and no other server on the machine', async () => {
    const socket = join(markedFolder(), 'socket');
    const servers = [createServer().listen(0, '127.0.0.1'), createServer().listen(socket)];
    await Promise.all(servers.map((server) => once(server, 'listening')));
    onTestFinished(() => void servers.map((server) => server.close()));
    const { start, listener } = await open();
    const connects = async (address) => {
      const code = `require('net').connect(${JSON.stringify(address)}, () => process.exit())`;
      return (await start(['node', '-e', code]).finish()).exitCode === 0;
    };
    expect(await connects({ host: '127.0.0.1', port: listener.address().port })).toBe(true);
    expect(await connects({ host: '127.0.0.1', port: servers[0].address().port })).toBe(false);
    expect(await connects({ path: socket })).toBe(false);
  });

  test('ends the whole process group at the timeout', async () => {
    const { start, project } = await open();
    const outcome = await start(['sh', '-c', '(sleep 1; touch late) & sleep 30'], { timeoutMs: 300 }).finish();
    expect(outcome).toMatchObject({ timedOut: true, exitCode: null });
    await sleep(1200);
    expect(fs.readdirSync(project)).toEqual([]);
  });

  test.runIf(process.platform === 'linux')('lets a detached process run on, until it is closed', async () => {
    const folder = markedFolder();
    const { sh, close, root } = await open({ writable: [folder] });
    await sh(`setsid sh -c 'sleep 0.3; touch "$0/early"; sleep 2; touch "$0/late"' "$1" &`, folder);
    await vi.waitUntil(() => fs.existsSync(join(folder, 'early')), 10_000);
    await close();
    await sleep(2300);
    expect(fs.readdirSync(folder)).toEqual(['early', 'marker']);
    expect(fs.existsSync(root)).toBe(false);
  });
});
