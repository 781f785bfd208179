import fs from 'node:fs';
import { decodeDirect } from '../../adapter/protocol/direct.ts';
import { claudeReply } from '../../adapter/protocol/reply.ts';
import type { JsonObject } from '../../model/hook.ts';
import type { AnyInput, Decoding, Protocol } from '../../model/protocol.ts';
import { toolOutput } from '../../model/tool-output.ts';
import { shQuote } from '../../util/quote.ts';

export const TASK_NOTIFICATION = '<task-notification>';

export const protocol = (decoding: Decoding): Protocol => ({
  variables: decoding.variables,
  decode(native, raw, context) {
    if (native === 'UserPromptSubmit' && isTaskNotification(raw)) return [];
    // A skill's inline command fires no PreToolUse, but its own event has the same keys.
    return (native === 'PreSkillShellCommand' ? ['PreToolUse', native] : [native]).map((event) =>
      decodeDirect({ ...raw, hook_event_name: event } as AnyInput, decoding, context),
    );
  },
  encode: claudeReply,
  takesOutput: (raw, text) => toolOutput(raw.tool_name, raw.tool_response).replaced(text) !== undefined,
  storeEnv(env) {
    const lines = Object.entries(env).map(([name, value]) => `export ${name}=${shQuote(String(value))}\n`);
    const file = process.env[decoding.variables.envFile ?? ''];
    if (!file) throw new Error('Claude Code gave the hook no CLAUDE_ENV_FILE, which on Windows takes Git Bash');
    fs.appendFileSync(file, `\n${lines.join('')}`);
  },
});

/** Anyone can type the tags, so they count only around the id of a task that the session's transcript knows. */
function isTaskNotification({ prompt, transcript_path }: JsonObject): boolean {
  const [, id] = /^<task-notification>\s*<task-id>([\w-]+)<.*<\/task-notification>\s*$/s.exec(String(prompt)) ?? [];
  const transcript = String(transcript_path);
  return id !== undefined && fs.existsSync(transcript) && fs.readFileSync(transcript).includes(`Id":"${id}"`);
}
