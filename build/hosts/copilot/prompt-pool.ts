import fs from 'node:fs';
import type { JsonObject } from '../../model/hook.ts';
import { asciiJson } from '../../model/json.ts';

// Copilot keeps only the last prompt context, across all plugins. Its hooks run one after another, so each adds its
// text to a file in the session's folder and answers with all of it. Line 1 is the prompt's timestamp, and
// line 2 the text so far as a JSON string without its quotes, which the shell can extend too.
const FILE = 'hookwright-prompt-context';

export function sessionDir(id: string): string {
  const { COPILOT_HOME, HOME, USERPROFILE } = process.env;
  return `${COPILOT_HOME || `${HOME || USERPROFILE}/.copilot`}/session-state/${id}`;
}

/** This prompt's context from earlier entries and plugins, followed by ours. */
export function pool(context: string, { sessionId, timestamp }: JsonObject): string {
  if (typeof sessionId !== 'string' || !/^[\w-]+$/.test(sessionId) || timestamp === undefined) return context;
  const file = `${sessionDir(sessionId)}/${FILE}`;
  let all = context;
  try {
    const [stamp, earlier] = fs.existsSync(file) ? fs.readFileSync(file, 'utf8').split('\n') : [];
    if (stamp === String(timestamp)) all = `${JSON.parse(`"${earlier}"`)}\n\n${context}`;
    fs.writeFileSync(file, `${timestamp}\n${asciiJson(all).slice(1, -1)}\n`, { mode: 0o600 });
  } catch {
    // With no session folder, ours still arrives.
  }
  return all;
}

/** The same for fixed context, with no Node. */
export const POOL_IN_SHELL = `hw_id=\${hw_payload#*'"sessionId":"'} hw_stamp=\${hw_payload#*'"timestamp":'}
hw_id=\${hw_id%%[!A-Za-z0-9_-]*} hw_stamp=\${hw_stamp%%[!0-9]*}
hw_pool=\${COPILOT_HOME:-$HOME/.copilot}/session-state/\${hw_id:-none}/${FILE}
IFS= read -r hw_text <"$1"
hw_text=\${hw_text#'{"additionalContext":"'} hw_text=\${hw_text%'"}'}
if { IFS= read -r hw_was && IFS= read -r hw_earlier; } 2>/dev/null <"$hw_pool" && [ "$hw_was" = "$hw_stamp" ]; then
  hw_text="$hw_earlier\\\\n\\\\n$hw_text"
fi
umask 077
printf '%s\\n%s\\n' "$hw_stamp" "$hw_text" 2>/dev/null >"$hw_pool"
printf '{"additionalContext":"%s"}\\n' "$hw_text"`;
