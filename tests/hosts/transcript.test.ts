import { expect, test } from 'vitest';
import { bash, copyPlugin, describeHosts, HOST_NAMES, loggedLines, logLine, openHost } from '../support/hosts.ts';
import { makeProject, pluginFiles } from '../support/project.ts';

const GATE = `(input, ctx) => {
  const { prompt, answer, calls } = ctx.transcript().lastTurn();
  const made = calls.map((call) => [call.tool_name, call.tool_input.command ?? call.tool_input.content, call.result.failed]);
  ${logLine('JSON.stringify({ prompt, answer, last: input.last_assistant_message, made })')};
}`;

// As public plugins do it, with no knowledge of the host: it refuses each stop until the last answer has the word.
const LOOP = `const fs = require('node:fs');
const text = fs.readFileSync(JSON.parse(fs.readFileSync(0, 'utf8')).transcript_path, 'utf8');
const last = JSON.parse(text.split('\\n').findLast((line) => line.includes('"role":"assistant"') && line.includes('"type":"assistant"')));
const answer = last.message.content.find((block) => block.type === 'text').text;
fs.appendFileSync(process.env.HOME + '/looped', answer + ' ' + (last.message.usage.input_tokens > 0) + '\\n');
if (!answer.includes('COMPLETE')) console.log(JSON.stringify({ decision: 'block', reason: 'Go on.' }));`;

describeHosts(HOST_NAMES, 'the transcript', (host) => {
  test("is whole at each stop, for a handler and for a script that was written for Claude's", async () => {
    const hooks = { gate: { event: 'Stop', code: GATE }, loop: { event: 'Stop', script: 'loop.cjs' } };
    const project = makeProject(pluginFiles(hooks, { hosts: [host], files: { 'loop.cjs': LOOP } })).generate();
    const workspace = await openHost(host);
    await workspace.session({
      plugins: [copyPlugin(workspace, project, host)],
      steps: [
        { prompt: 'Fix it' },
        bash('exit 3'),
        { say: 'Not yet.' },
        { tool: 'Write', input: { file_path: 'a.txt', content: 'fixed\n' } },
        { say: 'COMPLETE' },
      ],
    });
    const made = [
      ['Bash', 'exit 3', true],
      ['Write', 'fixed\n', false],
    ];
    expect(loggedLines(workspace.home, 'fired').map((line) => JSON.parse(line))).toEqual([
      { prompt: 'Fix it', answer: 'Not yet.', last: expect.stringContaining('Not yet.'), made: made.slice(0, 1) },
      { prompt: 'Fix it', answer: 'COMPLETE', last: expect.stringContaining('COMPLETE'), made },
    ]);
    // Droid's transcript has no token counts.
    const counted = host !== 'droid';
    expect(loggedLines(workspace.home, 'looped')).toEqual([`Not yet. ${counted}`, `COMPLETE ${counted}`]);
  });
});
