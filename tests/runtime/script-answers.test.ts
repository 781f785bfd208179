import { describe, expect, test } from 'vitest';
import { BOTH, install } from '../support/installed.ts';
import { buildPlugin } from '../support/project.ts';
import { sampled } from '../support/sampling.ts';

const EVENTS = {
  start: 'SessionStart',
  prompt: 'UserPromptSubmit',
  bash: 'PreToolUse',
  permission: 'PermissionRequest',
  ran: 'PostToolUse',
  stop: 'Stop',
};
const own = (sample, fields) => JSON.stringify({ hookSpecificOutput: { hookEventName: EVENTS[sample], ...fields } });
const DENY = own('bash', { permissionDecision: 'deny', permissionDecisionReason: 'no' });
const failure = (text) => ({ message: expect.stringMatching(new RegExp(`acme/\\w+ failed: .*${text}`)) });

/** A plugin whose script, on every event, says what the test tells it to. */
function parrot(host, more = {}) {
  const hooks = Object.entries(EVENTS).map(([id, event]) => [
    id,
    { event, script: 'say.sh', ...(id === 'bash' && more) },
  ]);
  const files = { 'say.sh': 'printf %s "$OUT"; printf %s "$ERR" >&2; exit "$CODE"\n' };
  const plugin = install(buildPlugin(Object.fromEntries(hooks), { files }), host);
  return (sample, OUT, CODE = 0, ERR = '') =>
    plugin.fire(sample, { command: sample === 'bash' ? 'ls' : undefined }, { env: { OUT, ERR, CODE: String(CODE) } });
}

describe("a script's answer on Copilot", () => {
  test('is read as Claude reads it for the event', () => {
    const say = parrot('copilot');
    expect(say('start', 'plain é\n')).toEqual({ context: 'plain é' });
    expect(say('prompt', 'plain')).toEqual({ context: 'plain' });
    expect(say('bash', 'a log line')).toEqual({});
    expect(say('bash', `\ufeff${JSON.stringify(JSON.parse(DENY), null, 2)}`)).toEqual({ deny: 'no' });
    expect(say('bash', DENY, 1)).toEqual({ deny: 'no' });
    expect(say('bash', own('bash', { permissionDecision: 'allow' }), 2, 'no')).toEqual({ deny: 'no' });
    expect(say('bash', own('bash', { permissionDecision: 'ask', permissionDecisionReason: 'sure?' }))).toEqual({
      ask: 'sure?',
    });
    expect(say('bash', own('bash', { updatedInput: { command: 'pwd' } }))).toEqual({ input: { command: 'pwd' } });
    expect(say('bash', '{"decision":"block"}').deny).toContain('gave no reason');
    expect(say('bash', '{"continue":false,"stopReason":"enough"}')).toEqual({ deny: 'enough' });
    expect(say('permission', own('permission', { decision: { behavior: 'allow' } }))).toEqual({ allow: true });
    expect(say('prompt', '', 2, 'not that')).toEqual({ deny: 'not that' });
    expect(say('ran', '', 2, 'lint failed')).toEqual({ context: 'lint failed' });
    expect(say('ran', '{"systemMessage":"done","unknown":1}')).toEqual({ message: 'done' });
    expect(say('stop', '{"decision":"block","reason":"go on"}').deny).toContain('go on');
    expect(say('start', `{"async":true,"asyncTimeout":9}\n${own('start', { additionalContext: 'late' })}`)).toEqual({
      context: 'late',
    });
  });

  test("may be in Copilot's own dialect", () => {
    const say = parrot('copilot');
    expect(say('start', '{"additionalContext":"hello"}')).toEqual({ context: 'hello' });
    expect(say('bash', '{"permissionDecision":"deny","permissionDecisionReason":"no"}')).toEqual({ deny: 'no' });
    expect(say('permission', '{"behavior":"deny","message":"no"}')).toEqual({ deny: 'no' });
  });

  test('is an error, never a silent allow, if it is not valid', () => {
    const say = parrot('copilot');
    expect(say('bash', DENY.slice(0, -1))).toEqual(failure('not exactly one JSON object'));
    expect(say('bash', '{"decision":"deny"}')).toEqual(failure('"decision" must be'));
    expect(say('bash', "{'decision': 'block'}")).toEqual(failure('not exactly one JSON object'));
    expect(say('bash', '', 1, 'oops')).toEqual(failure('exited with 1: oops'));
    expect(say('permission', own('permission', { permissionDecision: 'allow' }))).toEqual(failure('is for PreToolUse'));
    expect(say('ran', '{"updatedToolOutput":"redacted"}')).toEqual(failure('belongs inside'));
    expect(say('prompt', '{"modifiedPrompt":"other"}')).toEqual(failure('cannot be delivered'));
    expect(say('bash', `starting\n${DENY}\ndone`)).toMatchObject({ deny: 'no' });
  });
});

describe.each(sampled(BOTH))('with `onError: deny` on %s', (host) => {
  test('a fault denies, and a program that did not start does not', () => {
    const say = parrot(host, { onError: 'deny' });
    expect(say('bash', '')).toEqual({});
    expect(say('bash', '{"decision":"deny"}').deny).toContain('HOOKWRIGHT_DISABLE=acme/bash');
    expect(say('bash', '', 2, "/usr/bin/python3: can't open file 'x.py'")).toEqual({
      message: expect.stringContaining('did not run'),
    });
  });

  test('a reason that resembles a failure to start is still a deny', () => {
    const say = parrot(host, { onError: 'deny' });
    for (const reason of [
      'push: cannot open a pull request',
      'error: failed to fetch the policy',
      'src/deploy.sh: line 3: syntax error',
    ])
      expect(say('bash', '', 2, reason)).toEqual({ deny: reason });
  });
});

test.each(sampled(BOTH))(
  '%s: a program that is missing inside a script is its error, and one that a command names is not',
  (host) => {
    const strict = (more) => ({ event: 'PreToolUse', onError: 'deny', ...more });
    const fire = (hook) =>
      install(buildPlugin({ it: strict(hook) }, { files: { 'x.sh': 'no-such-program\n' } }), host).fire('bash');
    expect(fire({ script: 'x.sh' }).deny).toMatch(/exited with 127: .*no-such-program/);
    expect(fire({ command: 'sh "$CLAUDE_PLUGIN_ROOT/x.sh"' }).deny).toContain('exited with 127');
    expect(fire({ command: 'no-such-program' })).toEqual({ message: expect.stringContaining('did not run') });
  },
);

test('a syntax error in the script itself is its error, not its refusal', () => {
  const hooks = { a: { event: 'PreToolUse', script: 'bad.sh' }, b: { event: 'UserPromptSubmit', command: 'if' } };
  const plugin = install(buildPlugin(hooks, { files: { 'bad.sh': 'if then\n' } }), 'copilot');
  expect(plugin.fire('bash')).toEqual(failure('syntax error'));
  expect(plugin.fire('prompt')).toEqual(failure('[Ss]yntax error'));
});
