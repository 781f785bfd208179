import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import sync from '../../src-hooks/memory/hooks/sync.ts';
import report from '../../src-hooks/memory/hooks/sync-report.ts';
import { at, folder, git, openSession, repository } from './support.ts';

beforeEach(() => void git(folder('remote'), 'init', '--bare'));

/** Saves files in a machine's vault and ends a session there. Returns what the next start reports. */
async function end(vault, files = {}, config = {}) {
  const settings = { vault: folder(vault, files), syncRemote: at('remote'), ...config };
  await openSession('memory', folder('p'), settings).call('SessionEnd', sync);
  return (await openSession('memory', folder('p'), settings).call('SessionStart', report))?.message;
}
const read = (path) => readFileSync(at(path), 'utf8');
const pushed = () => git(at('remote'), 'ls-tree', '-r', '--name-only', 'main').split('\n');

test('is off until a remote is configured', async () => {
  expect(await end('a', { 'n.md': '1' }, { syncRemote: '' })).toBeUndefined();
  expect(existsSync(at('a/.git'))).toBe(false);
});

test('two machines that began apart end with the same notes, byte for byte', async () => {
  folder('home', { '.gitconfig': '[core]\nautocrlf=input\n[commit]\ngpgSign=true\n[merge]\nff=only\n' });
  expect(await end('a', { 'a.md': 'A\r\n', '.obsidian/data.json': 'token' })).toBeUndefined();
  expect(await end('b', { 'b.md': 'B' })).toBeUndefined();
  expect(await end('a')).toBeUndefined();
  expect([read('a/b.md'), read('b/a.md')]).toEqual(['B', 'A\r\n']);
  expect(pushed()).toEqual(['.memory/.gitignore', '.memory/format', 'a.md', 'b.md']);
});

test('a conflict changes neither side, and the reported command resolves it', async () => {
  await end('a', { 'n.md': 'base' });
  await end('b');
  await end('a', { 'n.md': 'from a' });
  const message = await end('b', { 'n.md': 'from b' });
  expect(message).toContain('Both sides changed n.md');
  expect([read('b/n.md'), git(at('remote'), 'show', 'main:n.md')]).toEqual(['from b', 'from a']);
  expect(git(at('b'), 'status', '--porcelain')).toBe('');
  expect(git(at('b'), 'worktree', 'list').split('\n')).toHaveLength(1);

  expect(() => git(at('b'), .../`git (.*?)`/.exec(message)[1].split(' '))).toThrow();
  expect(await end('b')).toContain('A merge is under way');
  git(folder('b', { 'n.md': 'both' }), 'commit', '-am', 'resolve');
  expect(await end('b')).toBeUndefined();
  expect(git(at('remote'), 'show', 'main:n.md')).toBe('both');
});

test('a dead remote is reported until it is back, and then gets everything', async () => {
  expect(await end('a', { 'n.md': '1' }, { syncRemote: at('gone') })).toMatch(/did not sync.*ls-remote/);
  expect(await end('a')).toBeUndefined();
  expect(pushed()).toContain('n.md');
});

test("a remote's password reaches neither the report nor the vault", async () => {
  const server = createServer((_, response) => response.writeHead(401, { 'www-authenticate': 'Basic' }).end());
  await new Promise((ready) => server.listen(0, '127.0.0.1', ready));
  onTestFinished(() => void server.close());
  vi.stubEnv('no_proxy', '*');
  const message = await end('a', {}, { syncRemote: `http://t0ken@127.0.0.1:${server.address().port}/v.git` });
  expect(message).toContain('did not sync');
  expect(message + read('a/.git/config')).not.toContain('t0ken');
});

test('leaves alone a repository that contains the vault, and one on another branch', async () => {
  const outer = repository('outer');
  const head = git(outer, 'rev-parse', 'HEAD');
  expect(await end('outer/vault', { 'n.md': '1' })).toBeUndefined();
  expect(await end('outer')).toContain('not on the branch main');
  expect(git(outer, 'rev-parse', 'HEAD')).toBe(head);
});

test('names a bad branch', async () => {
  const session = openSession('memory', folder('p'), { syncRemote: at('remote'), syncBranch: '+main' });
  expect((await session.call('SessionStart', report)).message).toContain('"syncBranch" is "+main"');
});

test("a vault that was cloned keeps Obsidian's settings to itself, unless the user tracks them", async () => {
  await end('a', { 'a.md': 'A' });
  git(at(), 'clone', '-b', 'main', at('remote'), 'b');
  git(folder('b', { '.obsidian/hotkeys.json': '1' }), 'add', '.obsidian');
  expect(await end('b', { '.obsidian/hotkeys.json': '2', '.obsidian/plugins/x/data.json': 'token' })).toBeUndefined();
  expect(pushed().filter((file) => file.startsWith('.obsidian'))).toEqual(['.obsidian/hotkeys.json']);
  expect(git(at('remote'), 'show', 'main:.obsidian/hotkeys.json')).toBe('2');
  expect(await end('b', { '.gitignore': '.obsidian/\n.trash\n', '.trash/a.md': 'x' })).toBeUndefined();
});
