import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hosts } from '../../build/hosts/index.ts';
import { matches } from '../../build/model/matcher.ts';

const patch = (line) => ({ command: `*** Begin Patch\n${line}\n*** End Patch` });
const mcp = (server_name, tool_name) => ({ mcp_context: { server_name, tool_name } });
const named = (key, ...names) => names.map((name) => ({ [key]: name }));

const CALLS = {
  codex: [
    ...named('tool_name', 'Bash', 'spawn_agent', 'view_image', 'mcp__my_db__run_sql', 'mcp__own__get'),
    ...['*** Add File: a\n+1', '*** Update File: a\n-1'].map((line) => ({
      tool_name: 'apply_patch',
      tool_input: patch(line),
    })),
  ],
  gemini: [
    ...named('tool_name', 'run_shell_command', 'write_file', 'replace', 'read_file', 'invoke_agent', 'list_directory'),
    { tool_name: 'mcp_my-db_run-sql', ...mcp('my-db', 'run-sql') },
    { tool_name: 'mcp_own_get', ...mcp('own', 'get') },
  ],
  pi: named('toolName', 'bash', 'write', 'edit', 'read', 'find', 'ls'),
};
const MATCHERS = [
  ...[
    'Bash',
    'Write',
    'Edit',
    'Read',
    'Task',
    'Glob',
    'MultiEdit',
    'Write, Edit',
    'ls',
    'view_image',
    'list_directory',
  ],
  ...[
    'mcp__my-db__run-sql',
    'mcp__plugin_acme_own__get',
    'mcp__.*',
    'mcp__plugin_.*',
    '^(Write|Edit)$',
    '^Bash$',
    '.*',
  ],
  ...['^(?!Bash)', 'i.e', '^[a-z]', 'sql$', '(s)\\1'],
];

const nativeOf = (host) => host.spec.events.PreToolUse.carriers[0].native;
const union = (host, matchers) =>
  host.emit.matcher(
    nativeOf(host),
    matchers.map((matcher) => ({ event: 'PreToolUse', matcher })),
  );
const passes = (matcher, raw) => matcher === undefined || new RegExp(matcher).test(raw.tool_name ?? raw.toolName);

test.each(Object.keys(CALLS))("%s's matcher lets through every call that a hook matches", (name) => {
  const host = hosts[name];
  const matchers = fc.array(fc.constantFrom(...MATCHERS), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(matchers, fc.constantFrom(...CALLS[name]), (list, raw) => {
      const [{ parts }] = host.protocol.decode(
        nativeOf(host),
        { cwd: '/', ...raw },
        { plugin: 'acme', mcpServers: ['own'] },
      );
      const names = parts.flatMap(({ input, aliases = [] }) => [input.tool_name, ...aliases]);
      const wanted = list.some((matcher) => names.some((each) => matches(matcher, each)));
      // Codex drops a group whose pattern looks around or back.
      expect(union(host, list) ?? '').not.toMatch(/\(\?[=!<]|\\\d/);
      return !wanted || passes(union(host, list), raw);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test.each(Object.keys(CALLS))('on %s, a hook on the shell starts nothing for another tool', (name) => {
  expect(CALLS[name].filter((raw) => passes(union(hosts[name], ['Bash']), raw))).toEqual([CALLS[name][0]]);
});
