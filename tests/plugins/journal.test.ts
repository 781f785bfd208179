import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import briefing from '../../src-hooks/memory/hooks/briefing.ts';
import journal from '../../src-hooks/memory/hooks/journal.ts';
import recall from '../../src-hooks/memory/hooks/recall.ts';
import touch from '../../src-hooks/memory/hooks/touch.ts';
import { identify } from '../../src-hooks/memory/src/identity.ts';
import { at, clone, folder, git, openSession, repository, SOURCE, useScratchHome, VAULT } from './support.ts';

useScratchHome();

const edit = (session, file_path) =>
  session.call('PostToolUse', touch, { tool_name: 'Edit', tool_input: { file_path } });
const start = (dir, config = {}) => openSession('memory', dir, config).call('SessionStart', briefing);

async function work(dir, ...files) {
  const session = openSession('memory', dir);
  for (const file of files) await edit(session, `${dir}/${file}`);
  await session.call('SessionEnd', journal);
  return session;
}

function entries() {
  const names = readdirSync(at(VAULT, 'agent-journal'), { recursive: true }).filter((name) => name.endsWith('.md'));
  return names.sort().map((name) => readFileSync(at(VAULT, 'agent-journal', name), 'utf8'));
}

test('records when, project, branch and files, with no prompt and nothing in the repository', async () => {
  const dir = repository('shop');
  symlinkSync(dir, at('alias'));
  const session = openSession('memory', dir);
  await session.call('UserPromptSubmit', recall, { prompt: 'confidential merger' });
  for (const file of ['shop/a.ts', 'shop/a.ts', 'alias/b.ts', 'elsewhere/c.ts']) await edit(session, at(file));
  git(dir, 'switch', '-c', 'fix/"x"');
  await session.call('SessionEnd', journal);
  const [, fields, body] = entries()[0].split('---\n');
  expect(parse(fields)).toEqual({
    ended: expect.stringMatching(/^\d{4}-.*Z$/),
    project: expect.stringMatching(/^shop-[0-9a-f]{12}$/),
    branch: 'fix/"x"',
    host: 'claude',
  });
  expect(body).toBe('Files touched:\n- `a.ts`\n- `b.ts`\n');
  expect(git(dir, 'status', '--porcelain', '--ignored')).toBe('');

  await session.call('SessionEnd', journal);
  expect(entries()[1]).toContain('No files touched.');
});

test('starts with the latest entries, which idle sessions do not push out', async () => {
  const dir = folder('shop');
  for (let i = 0; i < 6; i++) await work(dir, `file${i}`);
  for (let i = 0; i < 6; i++) await work(dir);
  expect((await start(dir)).context.match(/file\d/g)).toEqual(['file5', 'file4', 'file3', 'file2']);
});

test('the start is bounded, and long pinned notes leave room for the journal', async () => {
  const pinned = `---\npinned: true\n---\n${'word '.repeat(9000)}`;
  folder(VAULT, { 'a.md': pinned, 'b.md': pinned });
  await work(folder('shop'), 'cart.ts');
  const { context } = await start(at('shop'));
  expect(context.length).toBeLessThanOrEqual(6000);
  expect(context).toMatch(/\[\[a\]\].*\[\[b\]\].*cart\.ts/s);
});

test('clones and worktrees share a journal; a folder of the same name does not', async () => {
  const dir = repository('one/shop');
  git(dir, 'worktree', 'add', at('linked'));
  const session = openSession('memory', at('linked'));
  await edit(session, at('linked/cart.ts'));
  rmSync(at('linked'), { recursive: true });
  await session.call('SessionEnd', journal);
  for (const same of [dir, clone(dir, 'copy')]) expect((await start(same)).context).toMatch(/linked.*cart\.ts/);
  for (const other of [repository('two/shop'), folder('three/shop')]) {
    expect((await start(other)).context).not.toContain('cart.ts');
    expect(
      await openSession('memory', other).call('UserPromptSubmit', recall, { prompt: 'files touched cart.ts' }),
    ).toBeUndefined();
  }
});

/** Edits a file in a session that was launched in `cwd`, below the repository's root. Returns the project's id. */
async function workBelow(root, cwd, ...files) {
  const session = openSession('memory', root);
  const { context } = await session.call('SessionStart', briefing, { cwd });
  for (const file of files) await edit(session, file);
  await session.call('SessionEnd', journal);
  return /project: (.*?)`/.exec(context)[1];
}

test('loose folders under one repository are projects of their own', async () => {
  const home = repository('dotfiles', { 'code/README.md': '' });
  const shop = await workBelow(home, folder('dotfiles/code/shop'), `${home}/code/shop/a.ts`, `${home}/code/blog/b.ts`);
  expect(entries()[0]).toMatch(/project: "shop-\w+"\nhost: .*\n---\nFiles touched:\n- `a.ts`\n$/);
  const others = [await workBelow(home, folder('dotfiles/code/blog')), await workBelow(home, home)];
  expect([shop, ...others].map((id) => id.split('-')[0])).toEqual(['shop', 'blog', 'dotfiles']);
  rmSync(`${home}/.git`, { recursive: true });
  expect(await workBelow(at('dotfiles/code/shop'), at('dotfiles/code/shop'))).toBe(shop);
});

test("a repository's tracked folders are one project, and a visit elsewhere does not change it", async () => {
  const root = repository('shop', { 'packages/cart/a.ts': '' });
  const id = await workBelow(root, root);
  for (const cwd of [`${root}/packages/cart`, repository('shop/vendor/lib'), folder('elsewhere')]) {
    expect(await workBelow(root, cwd)).toBe(id);
  }
});

test('every spelling of a remote is one project, under an id that no release may change', async () => {
  const dir = repository('p');
  const idFor = async (url) => {
    git(dir, 'config', 'remote.origin.url', url);
    return (await identify(dir)).id;
  };
  for (const url of [
    'https://example.invalid/acme/shop',
    'https://me:t0k@en@example.invalid:8443/Acme/Shop.git/?token=t0k',
    'git@example.invalid:acme/shop.git',
    'ssh://git@example.invalid:22/acme/shop.git',
  ]) {
    expect(await idFor(url)).toBe('shop-c8c9b306acd3');
  }
  expect(await idFor('git@example.invalid:rival/shop.git')).not.toBe('shop-c8c9b306acd3');
});

test('reads a format 1 vault, and leaves a newer one alone', async () => {
  const dir = repository('p');
  git(dir, 'remote', 'add', 'origin', 'git@example.invalid:acme/shop.git');
  folder(VAULT, {
    '.memory/format': '1\n',
    'agent-journal/shop-c8c9b306acd3/2027-01-02T084525123Z-0a1b2c3d.md':
      '\ufeff---\r\nbranch: "main"\r\n---\r\nFiles touched:\r\n- `a.ts`\r\n',
  });
  expect((await start(dir)).context).toContain('- 2027-01-02 08:45 UTC, main. Files touched: `a.ts`');
  folder(VAULT, { '.memory/format': '2\n' });
  expect(await start(dir)).toEqual({ message: expect.stringContaining('update the plugin') });
  await expect(work(dir)).rejects.toThrow('newer release');
  expect(entries()).toHaveLength(1);
});

test('only the user can read the vault and the index', async () => {
  folder('home/brain', { 'a.md': 'x' });
  await start(folder('p'), { vault: '~/brain' });
  await start(at('p'));
  const modes = [at(VAULT), at('data/memory/index-v4')].map((path) => statSync(path).mode & 0o777);
  expect(modes).toEqual([0o700, 0o600]);
});

test('expands ~, and names a bad setting', async () => {
  await start(folder('p'), { vault: '~/brain' });
  expect(existsSync(at('home/brain/.memory/format'))).toBe(true);
  const file = `${folder('home', { file: '' })}/file`;
  for (const config of [{ vault: 'notes' }, { vault: 7 }, { vault: file }, { recallNotes: 'many' }]) {
    expect(await start(at('p'), config)).toEqual({ message: expect.stringContaining(`"${Object.keys(config)}" is`) });
  }
});

test('sessions that end together, in processes of their own, all reach the vault and its remote', async () => {
  git(folder('remote'), 'init', '--bare');
  const contents = `
    import journal from './memory/hooks/journal.ts';
    import sync from './memory/hooks/sync.ts';
    const [projectDir, syncRemote, file] = process.argv.slice(2);
    const state = { get: (key) => (key === 'lists' ? { touched: [file] } : undefined), update: (_, change) => change() };
    const ctx = { projectDir, state, transcript: () => [], config: { vault: '', syncRemote, syncBranch: 'main' } };
    journal({ cwd: projectDir }, ctx).then(() => sync({}, ctx)).then(() => process.exit());`;
  await build({ stdin: { contents, resolveDir: SOURCE }, bundle: true, platform: 'node', outfile: at('end.cjs') });
  const dir = repository('shop');
  const files = ['a', 'b', 'c', 'd', 'e', 'f'];
  await Promise.all(files.map((file) => promisify(execFile)('node', [at('end.cjs'), dir, at('remote'), file])));
  expect(git(at('remote'), 'grep', '-h', '^- ', 'main').match(/\w/g).sort()).toEqual(files);
  expect(existsSync(at(VAULT, '.memory/local/sync-problem.txt'))).toBe(false);
});
