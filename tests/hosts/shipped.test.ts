import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { failuresOf } from '../support/faults.ts';
import { perHost } from '../support/host-lists.ts';
import { bash, describeHosts, HOST_NAMES, openHost } from '../support/hosts.ts';
import { buildOwnPlugins } from '../support/own-plugins.ts';
import { verify } from '../support/verify.ts';

const NAMES = ['session', 'memory'];
const fromMarketplace =
  (verb, marketplace = 'hookwright') =>
  (dir) => [['plugin', 'marketplace', 'add', dir], ...NAMES.map((name) => ['plugin', verb, `${name}@${marketplace}`])];

/** The commands in each host's page of the docs. */
const installCommands = perHost('install commands', {
  claude: fromMarketplace('install'),
  copilot: fromMarketplace('install'),
  codex: fromMarketplace('add'),
  gemini: (dir) => NAMES.map((name) => ['extensions', 'install', `${dir}/dist/gemini/${name}`, '--consent']),
  pi: (dir) => NAMES.map((name) => ['install', `${dir}/dist/pi/${name}`]),
  opencode: (dir) => NAMES.map((name) => ['plugin', '--global', `${dir}/dist/opencode/${name}`]),
  // Droid calls a marketplace after its folder.
  droid: fromMarketplace('install', 'repository'),
  qwen: (dir) => NAMES.map((name) => ['extensions', 'install', `${dir}/dist/qwen/${name}`, '--consent']),
});

describeHosts(HOST_NAMES, 'the session and memory plugins', (host) => {
  test('install as documented, and the policy and a checkpoint come back after a compaction', async () => {
    const workspace = await openHost(host);
    const dir = path.join(workspace.root, 'repository');
    fs.copySync(buildOwnPlugins(host).dir, dir, { filter: (file) => !/\/(build|node_modules)$/.test(file) });
    for (const args of installCommands(host)(dir)) expect(await workspace.run(args)).toMatchObject({ exitCode: 0 });
    await workspace.exec(['git', 'init', '-q', '-b', 'the-branch']);
    expect((await workspace.session({ steps: [] })).requests[0].text.includes('Working policy')).toBe(true);
    const seen = await workspace.session({
      // Copilot takes several prompts only over ACP, where it loads no installed plugin.
      plugins: host === 'copilot' ? NAMES.map((name) => `${dir}/dist/${host}/${name}`) : [],
      steps: [
        { prompt: 'First' },
        bash('seq 400 | tee changed.txt'),
        { prompt: 'Second' },
        { compact: true },
        { prompt: 'Third' },
      ],
    });
    expect(seen).toMatchObject({ exitCode: 0, problems: [] });
    const main = seen.requests.filter(({ from }) => from === 'main');
    expect(main[0].text).toContain('Working policy');
    expect(main.at(-2).text).not.toContain('Checkpoint from');
    // OpenCode sends the summary as the model's own words, which `text` leaves out.
    expect(JSON.stringify(main.at(-1).body)).toContain('Work so far.');
    // Droid keeps the end of a conversation beside its summary, which here is all of it, with the first copy.
    expect(main.at(-1).text.match(/Working policy/g)).toHaveLength(host === 'droid' ? 2 : 1);
    expect(main.at(-1).text).toMatch(/Checkpoint from.*the-branch.*changed\.txt/s);
    expect(seen.notices.join()).not.toMatch(/failed|did not run/);
  });
});

describeHosts(HOST_NAMES, "this repository's cases", (host) => {
  test('pass `verify`', { timeout: 1_800_000 }, () => {
    const result = verify(buildOwnPlugins(host), ['--install']);
    expect(failuresOf(result)).toBe('');
    expect(result.status).toBe(0);
  });
});
