import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test, vi } from 'vitest';
import freshness from '../../src-hooks/session/hooks/freshness.ts';
import { at, clone, commit, folder, git, openSession, repository, write } from './support.ts';

const start = (dir, config = { fetchSeconds: 15 }) =>
  openSession('session', dir, config).call('SessionStart', freshness);
const told = async (dir, config?) => (await start(dir, config))?.context;
const marker = '#!/bin/sh\ntouch "$HOME/ran"\n';

function checkout(behind = 0, ...flags) {
  const remote = commit(repository('remote'));
  const work = clone(pathToFileURL(remote).href, 'work', ...flags);
  for (let i = 0; i < behind; i++) commit(remote);
  return { remote, work };
}

test('is current when level with the remote, or ahead of it', async () => {
  const { work } = checkout();
  expect(await told(work)).toBe('This checkout is current with origin/trunk.');
  expect(await told(commit(work))).toBe('This checkout is current with origin/trunk.');
});

test('counts new commits, and leaves refs, index and files alone', async () => {
  const { work } = checkout(2);
  const snapshot = () => [git(work, 'for-each-ref'), readFileSync(`${work}/.git/index`)];
  const before = snapshot();
  expect(await told(work)).toMatch(/^This checkout is 2 commits behind origin\/trunk\. Fetch before/);
  expect(snapshot()).toEqual(before);
  expect(existsSync(`${work}/.git/FETCH_HEAD`)).toBe(false);
  git(work, 'fetch');
  expect(await told(work)).toBe('This checkout is 2 commits behind origin/trunk.');
});

test('follows a default branch that changed after the clone', async () => {
  const { remote, work } = checkout();
  git(remote, 'switch', '-c', 'release/next');
  commit(remote);
  expect(await told(work)).toContain('1 commit behind origin/release/next');
});

test('judges a linked worktree by its own commit', async () => {
  const { work } = checkout();
  git(work, 'worktree', 'add', '--detach', at('linked'), 'HEAD~1');
  expect(await told(at('linked'))).toContain('1 commit behind origin/trunk');
});

test('prefers the remote that the branch tracks', async () => {
  const { work } = checkout(1, '--origin', 'upstream');
  git(work, 'remote', 'add', 'origin', at('gone'));
  expect(await told(work)).toContain('1 commit behind upstream/trunk');
});

test('gives a shallow clone an upper bound', async () => {
  expect(await told(checkout(2, '--depth', '1').work)).toContain('up to 2 commits behind');
});

test('says nothing outside a repository, without a remote, or when turned off', async () => {
  expect(await start(folder('plain'))).toBeUndefined();
  expect(await start(repository('local'))).toBeUndefined();
  expect(await start(checkout(1).work, { fetchSeconds: 0 })).toBeUndefined();
});

test('never calls a checkout current while offline', async () => {
  const { work } = checkout();
  git(work, 'remote', 'set-url', 'origin', at('gone'));
  expect(await told(work)).toMatch(/^Could not tell .* unreachable/);
});

test('still reports new commits when they cannot be fetched', async () => {
  const { work } = checkout(1);
  folder('home', { '.gitconfig': '[uploadpack]\npackObjectsHook = false\n' });
  expect(await told(work)).toContain('it has new commits, but the fetch did not finish');
});

async function behindServer(respond) {
  const server = createServer(respond);
  await new Promise((ready) => server.listen(0, '127.0.0.1', ready));
  onTestFinished(() => void server.close().closeAllConnections());
  vi.stubEnv('no_proxy', '*');
  const { work } = checkout();
  git(work, 'remote', 'set-url', 'origin', `http://someone@127.0.0.1:${server.address().port}/x.git`);
  return work;
}

test('gives up on a remote that hangs, and leaves no process behind', async () => {
  const closed = vi.fn();
  const work = await behindServer((request) => request.socket.on('close', closed));
  expect(await told(work, { fetchSeconds: 2 })).toContain('did not answer in time');
  await vi.waitFor(() => expect(closed).toHaveBeenCalled(), 10_000);
});

test('does not ask for a password', async () => {
  const work = await behindServer((_, response) => response.writeHead(401, { 'www-authenticate': 'Basic' }).end());
  vi.stubEnv('GIT_ASKPASS', `${folder('bin', { ask: marker })}/ask`);
  expect(await told(work)).toContain('wants a login');
  expect(existsSync(at('home/ran'))).toBe(false);
});

test("runs neither the repository's hooks nor its upload-pack, and ignores an inherited GIT_DIR", async () => {
  const { work } = checkout(1);
  write(work, { '.git/hooks/reference-transaction': marker });
  git(work, 'config', 'remote.origin.uploadpack', 'touch "$HOME/ran"; git-upload-pack');
  vi.stubEnv('GIT_DIR', `${repository('other')}/.git`);
  expect(await told(work)).toContain('1 commit behind');
  expect(existsSync(at('home/ran'))).toBe(false);
});

test('names a bad setting', async () => {
  expect((await start(folder('plain'), { fetchSeconds: '3s' })).message).toContain('"fetchSeconds" is "3s"');
});
