import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openTestSession } from '../../build/index.ts';
import briefing from '../../src-hooks/memory/hooks/briefing.ts';
import journal from '../../src-hooks/memory/hooks/journal.ts';
import { folder, git, openSession, repository, SOURCE, useScratchHome, VAULT } from './support.ts';

useScratchHome();

const start = (dir) => openSession('memory', dir).call('SessionStart', briefing);

/** Leaves a pinned note and a journal entry under the project's present id, which it returns. */
async function leaveHistory(dir) {
  const id = /project: (.*?)`/.exec((await start(dir)).context)[1];
  folder(VAULT, { 'a.md': `---\nproject: ${id}\npinned: true\n---\nPrices are in cents.` });
  await openSession('memory', dir).call('SessionEnd', journal);
  return id;
}

test('a project keeps its notes and journal when it gets its first remote', async () => {
  const [dir, other] = [repository('shop'), repository('other/shop')];
  await leaveHistory(dir);
  for (const each of [dir, other]) git(each, 'remote', 'add', 'origin', 'git@example.invalid:acme/shop.git');
  expect(await start(dir)).toEqual({ context: expect.stringMatching(/in cents.*Latest sessions/s) });
  expect((await start(other)).context).not.toMatch(/in cents|Latest sessions/);
});

test('a changed remote gets none of the old notes, and the user is told once how to keep them', async () => {
  const dir = repository('shop');
  git(dir, 'remote', 'add', 'origin', 'git@example.invalid:acme/shop.git');
  const id = await leaveHistory(dir);
  git(dir, 'remote', 'set-url', 'origin', 'git@example.invalid:rival/shop.git');
  const { context, message } = await start(dir);
  expect(context).not.toMatch(/in cents|Latest sessions/);
  expect(message).toContain(`in place of ${id}`);
  expect((await start(dir)).message).toBeUndefined();
});

test('the journal lists, once, the files that shell commands really wrote', async () => {
  const dir = folder('shop', { 'edited.ts': '', 'refused.ts': '', 'read.ts': '' });
  folder('elsewhere', { 'out.txt': '' });
  utimesSync(`${dir}/refused.ts`, 1, 1);
  const timestamp = new Date(Date.now() - 60_000).toISOString();
  const transcript = ['sed -i s/a/b/ edited.ts', 'echo > refused.ts', 'cat read.ts > ../elsewhere/out.txt'].map(
    (command) => ({ type: 'tool', tool_name: 'Bash', tool_input: { command }, timestamp }),
  );
  const session = openTestSession({ registry: `${SOURCE}/memory/registry.yaml`, projectDir: dir, transcript });
  await session.call('SessionEnd', journal);
  await session.call('SessionEnd', journal);
  session.close();
  expect((await start(dir)).context).toMatch(/project:\n.*No files touched\.\n.*Files touched: `edited\.ts`$/);
});
