import { expect, test } from 'vitest';
import { START_ENTRY } from '../../build/adapter/borrowing.ts';
import { hosts } from '../../build/hosts/index.ts';
import { perHost, SHELL_HOSTS } from '../support/host-lists.ts';
import { buildPlugin } from '../support/project.ts';

const handlersOf = (project, host) =>
  Object.values(project.json(`dist/${host}/acme/${hosts[host].spec.hooksPath}`).hooks)
    .flat()
    // Only other hosts match this entry.
    .filter(({ matcher }) => matcher !== START_ENTRY.matcher)
    .flatMap((group) => group.hooks ?? group);

test("a timeout of 30s is in each host's own unit, with room for the dispatcher to recover and reply", () => {
  const project = buildPlugin({ one: { event: 'Stop', timeout: '30s', code: '() => {}' } }, { hosts: SHELL_HOSTS });
  const timeoutOn = perHost('timeouts', {
    claude: { timeout: 35 },
    copilot: { timeoutSec: 35 },
    codex: { timeout: 35 },
    gemini: { timeout: 35_000 },
  });
  for (const host of SHELL_HOSTS) expect(handlersOf(project, host), host).toMatchObject([timeoutOn(host)]);
});

test('no command starts with a quoted path or nests `bash -c`, which Windows shells get wrong', () => {
  const hooks = {
    fixed: { event: 'SessionStart', context: 'x' },
    handler: { event: 'PreToolUse', code: '() => {}' },
    script: { event: 'PostToolUse', script: 'a.sh' },
    both: { event: 'Stop', command: { posix: 'true', windows: 'exit 0' } },
  };
  const project = buildPlugin(hooks, { hosts: SHELL_HOSTS, files: { 'a.sh': '' } });
  for (const host of SHELL_HOSTS) {
    const lines = handlersOf(project, host).map((each) => each.powershell ?? each.commandWindows ?? each.command);
    expect(lines.length).toBeGreaterThanOrEqual(4);
    for (const line of lines) expect(line).not.toMatch(/^["']|sh -c/);
  }
});

test.each(['acme', 'a-long-plugin-name-2'])(
  "%s's commands are short, name their hooks first, and hide no code",
  (name) => {
    const some = (event, count, more) =>
      Array.from({ length: count }, (_, n) => [
        `${event.toLowerCase()}-${n}`,
        { event, scope: 'both', code: '() => {}', ...more },
      ]);
    const hooks = Object.fromEntries([
      ...some('PreToolUse', 2),
      ...some('UserPromptSubmit', 30),
      ...some('SessionStart', 1),
      ['an-imported-script-with-a-long-id', { event: 'PostToolUse', script: 'a.sh' }],
    ]);
    const project = buildPlugin(hooks, { name, hosts: SHELL_HOSTS, files: { 'a.sh': 'true' } });
    const shipped = project.list().filter((file) => !file.startsWith('src-hooks/'));
    for (const file of shipped)
      expect(project.read(file)).not.toMatch(/-Enc|Invoke-Expression|\biex\b|ExecutionPolicy/i);
    const manifests = shipped.filter((file) => /(hooks|settings|hookwright|qwen-extension)\.json$/.test(file));
    expect(manifests).toHaveLength(SHELL_HOSTS.length * 2);
    for (const file of manifests) {
      const json = project.json(file);
      const handlers = Object.values(json.hooks ?? json)
        .flat()
        .flatMap((group) => group.hooks ?? group);
      const lines = handlers
        .flatMap(({ command, commandWindows, bash, powershell }) => [command, commandWindows, bash, powershell])
        .filter(Boolean);
      expect(lines.filter((line) => line.length > 250)).toEqual([]);
      const labels = lines.map((line) => /^(?:set|<#|powershell -NoProfile -C "<#) (\S+)/.exec(line)?.[1]);
      expect(labels.filter((label) => !label?.startsWith(`${name}/`))).toEqual([]);
      if (name === 'acme') expect(labels).toContain('acme/pretooluse-0+pretooluse-1');
      expect(labels.join()).not.toContain('userpromptsubmit-0');
      // Copilot, Cursor and Droid show neither.
      for (const { bash, statusMessage, description } of handlers)
        if (!bash && !/(cursor|droid|factory)\//.test(file)) expect(statusMessage ?? description).toMatch(`${name}: `);
    }
  },
);
