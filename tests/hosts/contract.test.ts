import path from 'node:path';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { hosts } from '../../build/hosts/index.ts';
import { claimsOf, SEEN_IN_RESULTS, whyUnverified } from '../support/contract/cells.ts';
import { probePlugin, subjectOf } from '../support/contract/probe.ts';
import { decisionsOf, said, scenesOf, toolInputs } from '../support/contract/scenes.ts';
import { ownRow } from '../support/host-lists.ts';
import { copyPlugin, describeHosts, drivers, HOST_NAMES, loggedLines, openHost } from '../support/hosts.ts';
import { buildPlugin } from '../support/project.ts';

async function play(name, project, session, env) {
  const workspace = await openHost(name);
  const copy = copyPlugin(workspace, project, name);
  fs.writeFileSync(path.join(workspace.project, 'CLAUDE.md'), 'Be brief.\n');
  const t = await workspace.session({ ...session, plugins: [copy], env, trustProject: true });
  expect.soft(t, JSON.stringify(session.steps[0])).toMatchObject({ timedOut: false, problems: [] });
  return {
    ...t,
    project: workspace.project,
    fired: loggedLines(workspace.home, 'fired').map((line) => JSON.parse(line)),
    has: (file) => fs.existsSync(path.join(workspace.project, file)),
    made: (text) => t.calls.some(({ step }) => JSON.stringify(session.steps[step]).includes(text)),
    told: (text, from?) => t.requests.some((each) => each.text.includes(text) && (!from || each.from === from)),
  };
}

describeHosts(HOST_NAMES, 'the contract', (name) => {
  const host = hosts[name];
  const claims = claimsOf(host).filter((cell) => !whyUnverified(name, cell) && !SEEN_IN_RESULTS.test(cell));

  test('every claim holds, and none does with hooks that say nothing', async () => {
    const project = buildPlugin(...probePlugin(host));
    const [live, control] = [{}, {}];
    for (const [scene, session] of Object.entries(scenesOf(host, drivers[name]))) {
      // The scene of a session's life shows only events and their values, which are each other's control.
      const foil = scene === 'life' ? [] : [play(name, project, session, { CONTROL: '1' })];
      const [one, other] = await Promise.all([play(name, project, session, {}), ...foil]);
      live[scene] = one;
      if (other) control[scene] = other;
    }

    expectClaims(live);
    const results = claims.filter((cell) => cell.includes('.'));
    expect
      .soft(
        results.filter((cell) => holds(cell, control)),
        'seen in the control too',
      )
      .toEqual([]);
  });

  // Its driver otherwise picks the one model that calls tools directly, and the default one calls them from a script.
  if (drivers[name].toolsFor)
    test('every claim holds on the default model too', async () => {
      const project = buildPlugin(...probePlugin(host));
      const live = {};
      for (const [scene, session] of Object.entries(scenesOf(host, drivers[name])))
        live[scene] = await play(name, project, { ...session, defaultModel: true }, {});
      expectClaims(live);
    });

  function expectClaims(live) {
    expect
      .soft(
        claims.filter((cell) => !holds(cell, live)),
        'claimed, but not seen',
      )
      .toEqual([]);

    const fired = Object.values(live).flatMap((t) => t.fired);
    const strays = fired.filter(({ hook, input }) => hook.includes(':') && subjectOf(input) !== hook.split(':')[1]);
    expect.soft(strays, 'ran for another matcher value').toEqual([]);
    expectSameInput(live.turn);
    expectOneOfEach(live.life);
  }

  function holds(cell, scenes) {
    const all = Object.values(scenes);
    const [event, key] = cell.split('.');
    if (key === 'context') return all.some((t) => t.told(said(cell)));
    // A message is for the user alone.
    const shown = (t) => t.notices.join().includes(said(cell)) || t.stdout.includes(`● ${said(cell)}`);
    if (key === 'message') return all.some(shown) && !all.some((t) => t.told(said(cell)));
    if (key === 'terminal') return all.some((t) => t.stdout.includes(`\x1b]9;${said(cell)}`));
    const decision = key && decisionsOf(host).find((each) => each.cell === cell);
    if (key) return decision?.seen(scenes[decision.scene]);
    const [own, value] = event.split(':');
    const arrives = host.spec.events[own]?.values?.[value]?.as;
    return all.some((t) => t.fired.some(({ hook }) => hook === (arrives ? `${own}:${arrives}` : cell)));
  }

  function expectSameInput({ fired, project }) {
    const inputOf = (wanted) => fired.find(({ hook }) => hook === wanted)?.input;
    for (const [tool, tool_input] of Object.entries(toolInputs(path.join(project, 'a.txt')))) {
      if (claimsOf(host).includes(`tool:${tool}`))
        expect.soft(inputOf(`tool:${tool}`)).toMatchObject({ tool_name: tool, tool_input, cwd: project });
    }
    expect.soft(inputOf('PostToolUse').tool_response).toMatchObject({ stdout: '' });
    if (host.spec.events.PostToolUseFailure)
      expect.soft(fired.map(({ input }) => input.error).join()).toContain('Exit code 3\nOUT-43');
    const of = (event) => fired.filter(({ hook }) => hook === event).map(({ input }) => input);
    // Neither a refused stop nor a subagent's task is a prompt, and a subagent's end is not a stop.
    expect.soft(of('UserPromptSubmit').map(({ prompt }) => prompt)).toEqual(['go']);
    expect.soft(of('Stop').map((input) => input.stop_hook_active)).toEqual([false, true]);
    expect.soft(new Set(fired.map(({ input }) => input.session_id)).size).toBe(1);
    expect.soft(fs.existsSync(of('Stop')[0].transcript_path), 'transcript_path').toBe(true);
  }

  function expectOneOfEach({ fired, requests }) {
    const valuesOf = (event) => fired.filter(({ hook }) => hook === event).map(({ input }) => subjectOf(input));
    const clear = host.spec.events.SessionStart.values?.clear.as ?? 'clear';
    const starts = ownRow(name, 'starts in a life') ?? ['startup', 'compact', 'compact', clear, 'resume'];
    expect.soft(valuesOf('SessionStart')).toEqual(starts);
    expect.soft(valuesOf('PreCompact')).toEqual(['manual', 'auto']);
    const firstAfter = (step) => requests.find(({ after, from }) => after === step && from === 'main').text;
    for (const [step, source] of [
      [4, 'compact'],
      [9, 'compact'],
      [11, clear],
      [13, 'resume'],
    ])
      expect.soft(firstAfter(step), `step ${step}`).toContain(said('SessionStart.context') + source);
    // Over the protocol that its driver uses, Copilot ends the session after each prompt.
    if (name !== 'copilot') expect.soft(valuesOf('SessionEnd')).toHaveLength(ownRow(name, 'ends in a life') ?? 3);
  }
});
