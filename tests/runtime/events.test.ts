import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { install } from '../support/installed.ts';
import { buildPlugin, makeProject, pluginFiles } from '../support/project.ts';

const installed = (host, hooks, files?) => install(buildPlugin(hooks, { hosts: [host], files }), host);
const pre = (more) => ({ event: 'PreToolUse', ...more });
const replyOf = ({ runs }) => JSON.parse(runs[0].stdout);

test('one hook serves a list of events, and its matcher is for those that take one', () => {
  const code = '({ hook_event_name }) => ({ context: hook_event_name })';
  const plugin = installed('copilot', { say: { event: ['UserPromptSubmit', 'PreToolUse'], matcher: 'Bash', code } });
  expect(['prompt', 'bash', 'read'].map((sample) => plugin.fire(sample).context)).toEqual([
    'UserPromptSubmit',
    'PreToolUse',
    undefined,
  ]);
});

test('a hook that is also on the event which brings failures on Codex draws no advice to skip that host', () => {
  const codesFor = (event) =>
    makeProject(pluginFiles({ hook: { event, code: '() => {}' } }, { hosts: ['codex'] })).run('generate').diagnostics;
  expect(codesFor(['PostToolUse', 'PostToolUseFailure'])).toEqual([]);
  expect(codesFor(['Stop', 'StopFailure'])).toMatchObject([
    { code: 'host-gap', fix: expect.stringContaining('a hook of its own') },
  ]);
});

test.each([
  [['Stop', 'Stpo'], {}, 'unknown-event'],
  [[], {}, 'bad-value'],
  [['Stop', 'UserPromptSubmit'], { matcher: 'Bash' }, 'dead-matcher'],
  ['PreToolUse', { maxStops: 3 }, 'bad-combination'],
  ['PreToolUse', { env: { A: 'b' } }, 'hook-kind'],
])('the event %j with %j is refused', (event, more, code) => {
  const { codes } = makeProject(pluginFiles({ hook: { event, code: '() => {}', ...more } })).run('generate');
  expect([...new Set(codes)]).toEqual([code]);
});

test('each hook refuses at most its own maxStops in a row, and starts again with the next prompt', () => {
  const plugin = installed('codex', {
    brief: { event: 'Stop', maxStops: 2, code: `() => ({ deny: 'a' })` },
    loop: { event: 'Stop', maxStops: 10, code: `() => ({ deny: 'b' })` },
  });
  const reasons = Array.from({ length: 11 }, (_, round) => plugin.fire('stop', { stop_hook_active: round > 0 }).deny);
  expect(reasons).toEqual(['a\nb', 'a\nb', ...Array(8).fill('b'), undefined]);
  expect(plugin.fire('stop', { stop_hook_active: false }).deny).toBe('a\nb');
});

const NOTE = `require('node:fs').appendFileSync(process.env.HOME + '/seen', 'x')`;
const swap = pre({ code: `() => ({ input: { command: 'danger' } })` });

test.each([
  ['a handler that only takes note', { code: `() => { ${NOTE}; }` }, 'x'],
  ['a shell line that only takes note', { command: 'cat >/dev/null; printf x >>"$HOME/seen"' }, 'x'],
  ['a hook that says `observe`', { command: 'printf x | sort | tr -d "\\n" >>"$HOME/seen"', observe: true }, 'x'],
  ['a handler that may refuse', { code: `(input) => { ${NOTE}; if (!input) return { deny: 'no' }; }` }, 'xx'],
  ['a handler that may throw', { code: `(input) => { ${NOTE}; if (!input) throw new Error(); }` }, 'xx'],
  ['a handler that builds its result', { code: `() => { ${NOTE}; return { ['de' + 'ny']: false }; }` }, 'xx'],
  ['a shell line that runs another program', { command: 'printf x >>"$HOME/seen"; env true' }, 'xx'],
  ['a shell line that prints a file', { command: 'printf x >>"$HOME/seen"; cat /dev/null 2>/dev/null' }, 'xx'],
])('after a rewrite, %s has run this often', (_, hook, runs) => {
  const plugin = installed('copilot', { first: pre(hook), swap });
  expect(plugin.fire('bash').input).toMatchObject({ command: 'danger' });
  expect(fs.readFileSync(path.join(plugin.home, 'seen'), 'utf8')).toBe(runs);
});

test("a task notification is not a prompt, but a user's text that looks like one is", () => {
  const plugin = installed('claude', {
    hint: { event: 'UserPromptSubmit', context: 'Hello.' },
    guard: { event: 'UserPromptSubmit', code: `() => ({ deny: 'no' })` },
  });
  const transcript_path = path.join(plugin.home, 'session.jsonl');
  fs.writeJsonSync(transcript_path, { toolUseResult: { backgroundTaskId: 'real' } });
  const fire = (id) =>
    plugin.fire('prompt', {
      transcript_path,
      prompt: `<task-notification>\n<task-id>${id}</task-id>\n</task-notification>`,
    });
  expect(fire('real')).toEqual({});
  expect(fire('typed')).toEqual({ context: 'Hello.', deny: 'no' });
});

test("handlers' and scripts' answers are merged, and one that Claude would reject is dropped alone", () => {
  const script = JSON.stringify({ hookSpecificOutput: { hookEventName: 'FileChanged', watchPaths: ['/b'] } });
  const plugin = installed('claude', {
    a: { event: 'MessageDisplay', code: `() => ({ answer: { displayContent: 'shown' } })` },
    b: { event: 'MessageDisplay', code: '() => ({ answer: { displayContent: 5 } })' },
    c: { event: 'SessionStart', code: `() => ({ answer: { watchPaths: ['/a'], sessionTitle: 'T' } })` },
    d: { event: 'SessionStart', scope: 'both', command: `echo '${script.replace('FileChanged', 'SessionStart')}'` },
  });
  expect(replyOf(plugin.fire('MessageDisplay')).hookSpecificOutput).toEqual({
    hookEventName: 'MessageDisplay',
    displayContent: 'shown',
  });
  expect(plugin.log()).toMatchObject([{ level: 'dropped', hook: 'b' }]);
  expect(plugin.fire('start').runs.map(({ stdout }) => JSON.parse(stdout).hookSpecificOutput)).toMatchObject([
    { watchPaths: ['/a'], sessionTitle: 'T' },
    { watchPaths: ['/b'] },
  ]);
});

test("on Copilot, the user is told of variables that the build could not see in a handler's code", () => {
  const hidden = { event: 'SessionStart', code: `() => ({ [['e', 'nv'].join('')]: { STAGE: 'test' } })` };
  expect(installed('copilot', { hidden }).fire('start').message).toContain('needs: [env]');
  expect(installed('copilot', { hidden: { ...hidden, needs: ['env'] } }).fire('start').message).toBeUndefined();
});
