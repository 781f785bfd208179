import type { Hook } from 'hookwright';
import type { Options } from '../options.d.ts';

/** Refuses to end a turn that edited a file and has not passed the tests since. */
const tested: Hook<'Stop', Options> = (_input, ctx) => {
  const { testCommand } = ctx.config;
  const { calls } = ctx.transcript().lastTurn();
  let untested = false;
  for (const call of calls) {
    if (call.result?.failed !== false) continue;
    if (call.tool_name === 'Write' || call.tool_name === 'Edit') untested = true;
    if (call.tool_name === 'Bash' && call.tool_input.command.includes(testCommand)) untested = false;
  }
  return untested ? { deny: `Run \`${testCommand}\`, and fix what fails, before you finish.` } : undefined;
};
export default tested;
