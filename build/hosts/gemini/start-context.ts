import fs from 'node:fs';
import path from 'node:path';
import { asObject, asText } from '../../model/json.ts';
import { homeDir, sha256 } from '../../util/builtins.ts';

// Headless, Gemini puts all plugins' start context in front of the first prompt, in a block that anyone could type.
// So each plugin leaves a copy of its start reply in one folder, and only text that is found there is kept from hooks.

const FOLDER = '.gemini/tmp/hookwright-start-context';
const BLOCK = /^<hook_context>([^<]*)<\/hook_context>\n\n/;
const KEPT_MS = 60 * 60 * 1000;

const folder = () => path.join(process.env.GEMINI_CLI_HOME || homeDir(), FOLDER);

export function recordStartReply(reply: string): void {
  try {
    fs.mkdirSync(folder(), { recursive: true, mode: 0o700 });
    for (const file of recordedFiles()) if (Date.now() - fs.statSync(file).mtimeMs > KEPT_MS) fs.rmSync(file);
    fs.writeFileSync(path.join(folder(), sha256(reply)), reply, { mode: 0o600 });
  } catch {
    // The context then meets the prompt hooks, which is the safe side.
  }
}

/** The same for fixed context, with no Node. A reply's file is named by its content. */
export const RECORD_IN_SHELL = `hw_copy=\${GEMINI_CLI_HOME:-$HOME}/${FOLDER}/\${1##*/}
IFS= read -r hw_text <"$1"
umask 077
[ -d "\${hw_copy%/*}" ] || command -p mkdir -p "\${hw_copy%/*}" 2>/dev/null
printf '%s\\n' "$hw_text" 2>/dev/null >"$hw_copy"
printf '%s\\n' "$hw_text"`;

/** What the user wrote, with any text in the leading block that no hookwright plugin gave as start context. */
export function withoutStartContext(prompt: string): string {
  const [block, escaped = ''] = BLOCK.exec(prompt) ?? [];
  if (!block) return prompt;
  // Gemini puts a line break between the hooks' texts. Longest first, as one text may hold another.
  const known = recordedContexts().sort((a, b) => b.length - a.length);
  const rest = known.reduce((text, each) => text.replace(`\n${each}\n`, '\n'), `\n${escaped}\n`).slice(1, -1);
  return (rest.trim() ? `<hook_context>${rest}</hook_context>\n\n` : '') + prompt.slice(block.length);
}

const recordedFiles = () =>
  fs.existsSync(folder()) ? fs.readdirSync(folder()).map((name) => path.join(folder(), name)) : [];

/** As Gemini writes them in the block. */
function recordedContexts(): string[] {
  return recordedFiles().flatMap((file) => {
    try {
      const { additionalContext } = asObject(JSON.parse(fs.readFileSync(file, 'utf8')).hookSpecificOutput);
      return asText(additionalContext)?.replaceAll('<', '&lt;').replaceAll('>', '&gt;') ?? [];
    } catch {
      // Another session is writing or removing it.
      return [];
    }
  });
}
