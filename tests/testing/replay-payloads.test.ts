import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { fillIn } from '../../build/adapter/harness/replay/inputs.ts';
import { hosts } from '../../build/hosts/index.ts';
import { EVENT_NAMES, isToolEvent } from '../../build/model/events.ts';
import { eventsOf } from '../../build/testing/cases/session.ts';
import { step } from '../../build/testing/cases/types.ts';
import { hostsExcept } from '../support/host-lists.ts';
import { scratch } from '../support/project.ts';

/** Claude's events that no headless session brings about. */
const UNCAPTURED = [
  ...['PermissionDenied', 'PreSkillShellCommand', 'Interrupt', 'TeammateIdle', 'TaskCreated', 'TaskCompleted'],
  ...['Elicitation', 'ElicitationResult', 'ConfigChange', 'WorktreeCreate', 'WorktreeRemove', 'CwdChanged'],
  ...['FileChanged', 'DirectoryAdded'],
];

/** A host's captured payloads, each with its own name for the event. */
function capturesOf(host) {
  const dir = path.join(import.meta.dirname, '../../build/hosts', host, 'payloads');
  return fs
    .readdirSync(dir)
    .filter((file) => file.endsWith('.json'))
    .map((file) => ({ event: file.split('.')[0], payload: fs.readJsonSync(`${dir}/${file}`) }));
}

/** What the replay sends for each of Claude's events, in a project where each hook prints its event's name. */
async function replayedOn(host, nativeEvents) {
  const { replay } = await hosts[host].harness();
  const [home, project] = [scratch(), scratch()];
  if (replay.commands) {
    const hooks = nativeEvents.map((event) => [event, [{ hooks: [{ type: 'command', command: `echo ${event}` }] }]]);
    const { projectFile, projectHooks } = replay.commands;
    const events = Object.fromEntries(hooks);
    fs.outputJsonSync(path.join(project, projectFile), projectHooks ? events : { hooks: events });
  }
  const sent = [];
  const problems = [];
  const player = replay.open({
    plugin: 'acme',
    home,
    project,
    env: {},
    asks: true,
    problem: (text) => problems.push(text),
    ran: ({ stdout, payload }) => sent.push({ event: stdout.trim() || payload.type, payload }),
  });
  const fired = [];
  for (const event of EVENT_NAMES) {
    const [[, { tool_input, ...fields }]] = eventsOf(step('event', event));
    const tool = isToolEvent(event) && { call: player.call('Bash', tool_input), output: 'hello' };
    if (await player.fire(event, { session_id: 'this-session', ...fields, ...tool })) fired.push(event);
  }
  await player.close?.();
  expect(problems).toEqual([]);
  return { sent: JSON.parse(JSON.stringify(sent)), fired };
}

/** The keys in order, since launchers search a payload's text, and the type of each value. */
const shapeOf = (payload, like = payload) =>
  Object.entries(payload).map(([key, value]) => `${key}: ${typeof (value ?? like[key])}`);

const ONE_PAYLOAD_HOSTS = hostsExcept({ opencode: 'its hooks take two arguments, which opencode.test.ts compares' });

test.each(ONE_PAYLOAD_HOSTS)("%s: the replay's payloads have the shape of the captured ones", async (host) => {
  const captures = capturesOf(host);
  const { sent, fired } = await replayedOn(host, [...new Set(captures.map(({ event }) => event))]);

  // Only an event with a capture has a hook, so any other that fires sends nothing.
  expect(sent).toHaveLength(fired.filter((event) => host !== 'claude' || !UNCAPTURED.includes(event)).length);
  expect(fired).toEqual(expect.arrayContaining(['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'Stop']));
  for (const { event, payload } of sent) {
    const real = captures.filter((capture) => capture.event === event).map((capture) => capture.payload);
    expect(
      real.map((each) => shapeOf(each)),
      event,
    ).toContainEqual(shapeOf(payload, real[0]));
    // A hook must not be led to the session or the folders in which the payload was captured.
    expect(JSON.stringify(payload), event).not.toMatch(/"\/(home\/user|project)\b/);
    expect(payload.session_id ?? payload.sessionId ?? 'this-session', event).toBe('this-session');
  }
});

test('a capture takes values for its own keys only, and its paths move to the new project', () => {
  const captured = { cwd: '/project', model: 'm', prompt: 'go', folders: ['/project/src', '/projects'] };
  const filled = fillIn(captured, { prompt: '/project/x', other: 1, cwd: '/new' });
  expect(filled).toEqual({ cwd: '/new', model: 'm', prompt: '/project/x', folders: ['/new/src', '/projects'] });
  expect(captured.prompt).toBe('go');
});
