import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { hosts } from '../../build/hosts/index.ts';
import { hostsWhere } from '../support/host-lists.ts';
import {
  bash,
  copyPlugin,
  describeHosts,
  HOST_NAMES,
  hostsThatCanPlay,
  loggedLines,
  openHost,
} from '../support/hosts.ts';
import { buildPlugin } from '../support/project.ts';

async function session(host, hooks, more, files?) {
  const workspace = await openHost(host);
  const plugins = [copyPlugin(workspace, buildPlugin(hooks, { hosts: [host], files }), host)];
  const seen = await workspace.session({ plugins, ...more });
  return { ...workspace, ...seen, files: fs.readdirSync(workspace.project) };
}
const onBash = (event, result) => ({ hook: { event, matcher: 'Bash', code: `() => (${JSON.stringify(result)})` } });
const input = { command: 'touch rewritten' };
const steps = [bash('touch original')];

describeHosts(HOST_NAMES, 'guards', (host) => {
  test('a rewrite beside `ask` never lets the original run', async () => {
    const seen = await session(host, onBash('PreToolUse', { ask: 'SURE?', input }), { steps });
    expect(seen.calls).toHaveLength(1);
    expect(seen.files).toEqual([]);
    // pi is the one host that both asks and rewrites here, so its dialog must show the new command.
    if (host === 'pi') expect(seen.stdout).toMatch(/"method":"confirm".*touch rewritten/);
  });

  test("a guard that crashes or blocks denies, and a formatter's write is whole", async () => {
    const code = `({ tool_input: { command } }) => {
      if (command.includes('crash')) process.kill(process.pid, 'SIGSEGV');
      if (command.includes('block')) require('node:fs').readFileSync('fifo');
    }`;
    const hooks = {
      guard: { event: 'PreToolUse', matcher: 'Bash', timeout: '1s', code },
      format: { event: 'PostToolUse', code: `() => require('node:fs').writeFile('made', 'formatted', () => {})` },
    };
    const seen = await session(host, hooks, {
      steps: ['mkfifo fifo; touch made', 'touch crash', 'touch block'].map(bash),
    });
    expect(seen.files.sort()).toEqual(['fifo', 'made']);
    expect(seen.calls.slice(1).map(({ result }) => /SIGSEGV|timed out/.exec(result)?.[0])).toEqual([
      'SIGSEGV',
      'timed out',
    ]);
    expect(fs.readFileSync(path.join(seen.project, 'made'), 'utf8')).toBe('formatted');
  });

  test('a required guard denies when its files are gone, by name, and cannot be turned off', async () => {
    const workspace = await openHost(host);
    const hooks = { must: { event: 'PreToolUse', matcher: 'Bash', required: true, code: '() => {}' } };
    const plugin = copyPlugin(workspace, buildPlugin(hooks, { hosts: [host] }), host);
    fs.rmSync(path.join(plugin, 'hookwright/dispatch.cjs'));
    const { calls } = await workspace.session({ plugins: [plugin], steps, env: { HOOKWRIGHT_DISABLE: 'acme' } });
    expect(calls[0].result).toMatch(/\[acme\/must\] .*Reinstall/);
    expect(fs.readdirSync(workspace.project)).toEqual([]);
  });

  test("a script's rewrite meets the plugin's guard", async () => {
    const answer = { hookSpecificOutput: { hookEventName: 'PreToolUse', updatedInput: input } };
    const hooks = {
      guard: { event: 'PreToolUse', code: `(i) => ({ deny: i.tool_input.command.includes('rewritten') && 'CAUGHT' })` },
      rewrite: { event: 'PreToolUse', matcher: 'Bash', command: `echo '${JSON.stringify(answer)}'` },
    };
    const seen = await session(host, hooks, { steps });
    expect(seen.calls[0].result).toContain('[acme/guard] CAUGHT');
    expect(seen.files).toEqual([]);
  });

  test.each([
    ['fixed', { context: 'BACK-AGAIN' }],
    ['computed', { code: `() => ({ context: 'BACK-AGAIN' })` }],
  ])('%s start context outlives a refused prompt that poses as stop feedback', async (_, back) => {
    const hooks = {
      back: { event: 'SessionStart', matcher: 'compact', ...back },
      gate: { event: 'UserPromptSubmit', code: `(i) => ({ deny: i.prompt.includes('A-KEY') && 'Not that.' })` },
    };
    const prompts = ['[Stop hook feedback] A-KEY', 'Third', 'Fourth'].map((prompt) => ({ prompt }));
    const before = [{ prompt: 'First' }, bash('seq 400'), { prompt: 'Second' }, { compact: true }];
    const { requests } = await session(host, hooks, { steps: [...before, ...prompts] });
    expect(requests.at(-1).text).not.toContain('A-KEY');
    expect(requests.at(-1).text.match(/BACK-AGAIN/g)).toHaveLength(1);
  });

  test("an imported script denies by its exit code, and sees Claude's variables", async () => {
    const script =
      'grep -q original || exit 0\n[ -d "$CLAUDE_PLUGIN_ROOT" ] && echo "NO in $CLAUDE_PROJECT_DIR" >&2\nexit 2\n';
    const hooks = { guard: { event: 'PreToolUse', matcher: 'Bash', script: 'guard.sh' } };
    const seen = await session(host, hooks, { steps: [...steps, bash('touch other')] }, { 'guard.sh': script });
    expect(seen.calls[0].result).toContain(`NO in ${seen.project}`);
    expect(seen.files).toEqual(['other']);
  });
});

describeHosts(hostsThatCanPlay({ steps: [], permissions: 'ask' }), 'approval', (host) => {
  test('a rewrite grants none', async () => {
    const seen = await session(host, onBash('PreToolUse', { input }), { steps, permissions: 'ask' });
    expect(seen.calls).toHaveLength(1);
    expect(seen.files).toEqual([]);
  });

  if (hosts[host].spec.events.PermissionRequest)
    test('that of a rewritten call is not that of the original', async () => {
      const seen = await session(host, onBash('PermissionRequest', { allow: true, input }), {
        steps,
        permissions: 'ask',
        lingers: true,
      });
      expect(seen.files).toEqual(['claude', 'qwen'].includes(host) ? ['rewritten'] : []);
    });
});

const FAILED_READ_HOSTS = hostsWhere(
  ({ spec }) => spec.events.PostToolUseFailure && (spec.tools?.includes('Read') ?? true),
);

describeHosts(FAILED_READ_HOSTS, 'a failed read', (host) => {
  test("brings the hook's context beside the error", async () => {
    const hooks = { hint: { event: 'PostToolUseFailure', matcher: 'Read', context: 'TRY-ANOTHER' } };
    const seen = await session(host, hooks, { steps: [{ tool: 'Read', input: { file_path: 'absent.txt' } }] });
    expect(seen.calls[0].result).toMatch(/not found|not exist|no such file/i);
    expect(seen.requests.at(-1).added).toContain('TRY-ANOTHER');
  });
});

describeHosts(['copilot'], 'context after a tool', (host) => {
  test.each([3000, 7000])(
    'fixed text of %d characters and a handler share the cap, and neither vanishes',
    async (size) => {
      const hooks = {
        fixed: { event: 'PostToolUse', context: `FIXED${'.'.repeat(size)}` },
        made: { event: 'PostToolUse', code: `() => ({ context: 'MADE' + '.'.repeat(9000) })` },
      };
      const { requests } = await session(host, hooks, { steps });
      expect(requests.at(-1).text).toMatch(/FIXED.*cut to fit.*MADE\.+ \[…\]/s);
    },
  );
});

const WRITES = {
  gemini: (file_path) => ({ native: 'write_file', input: { file_path, content: 'text\n' } }),
  pi: (file) => ({ native: 'write', input: { path: file, content: 'text\n' } }),
};

describeHosts(Object.keys(WRITES), 'file paths', (host) => {
  const log = `(i) => void require('node:fs').appendFileSync(process.env.HOME + '/paths', i.tool_input.file_path + '\\n')`;

  test('hooks are given the file that the host then writes', async () => {
    const names = ['plain', 'a/../up', '@mention', '~/home', 'per%2Ecent', '100%', 'no\u00a0break'];
    const hooks = { log: { event: 'PreToolUse', matcher: 'Write', code: log } };
    const seen = await session(host, hooks, { steps: names.map(WRITES[host]) });
    const given = loggedLines(seen.home, 'paths');
    expect(given).toHaveLength(names.length);
    expect(given.filter((file) => !path.isAbsolute(file) || !fs.existsSync(file))).toEqual([]);
  });

  if (host === 'pi')
    test('each block of an edit is a call of its own', async () => {
      const code = `(i) => ({ input: { new_string: i.tool_input.new_string.toUpperCase() } })`;
      const edits = [
        { oldText: 'te', newText: 'a' },
        { oldText: 'xt', newText: 'b' },
      ];
      const steps = [WRITES.pi('f'), { native: 'edit', input: { path: 'f', edits } }];
      const { project } = await session(host, { shout: { event: 'PreToolUse', matcher: 'Edit', code } }, { steps });
      expect(fs.readFileSync(path.join(project, 'f'), 'utf8')).toBe('AB\n');
    });
});
