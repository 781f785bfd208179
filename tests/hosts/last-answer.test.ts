import { expect, test } from 'vitest';
import { bash, copyPlugin, describeHosts, loggedLines, logLine, openHost } from '../support/hosts.ts';
import { buildPlugin } from '../support/project.ts';

describeHosts(['gemini'], 'a stop', (host) => {
  test("gets the last answer, where Gemini's payload has all of the turn's text", async () => {
    const code = `(input) => {
      ${logLine('input.last_assistant_message')};
      if (!input.stop_hook_active) return { deny: 'Go on.' };
    }`;
    const project = buildPlugin({ stop: { event: 'Stop', code } }, { hosts: [host] });
    const workspace = await openHost(host);
    const steps = [{ say: 'First answer.' }, bash('true'), { say: 'Second answer.' }];
    await workspace.session({ plugins: [copyPlugin(workspace, project, host)], steps });
    expect(loggedLines(workspace.home, 'fired')).toEqual(['First answer.', 'Second answer.']);
  });
});
