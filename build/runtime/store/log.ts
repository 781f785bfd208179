import fs from 'node:fs';
import path from 'node:path';
import { LOG_FILE, type LogLine } from '../../model/data-folder.ts';
import type { JsonObject } from '../../model/hook.ts';
import { someString } from '../../model/json.ts';

const LOG_CAP_BYTES = 256 * 1024;

/** Appends a JSON line. A full log moves to `.1`, so two files bound its size. */
export function appendLog(
  dataDir: () => string,
  level: LogLine['level'],
  hook: string | undefined,
  text: string,
): void {
  try {
    const file = path.join(dataDir(), LOG_FILE);
    if ((fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0) > LOG_CAP_BYTES) fs.renameSync(file, `${file}.1`);
    const line: LogLine = { time: new Date().toISOString(), level, hook, text: text.slice(0, 4000) };
    fs.appendFileSync(file, `${JSON.stringify(line)}\n`, { mode: 0o600 });
  } catch {
    // A full or read-only disk must not cost the reply.
  }
}

/** An error's text often quotes the input, so each word that the prompt or tool content holds is blanked. */
export function redact(text: string, input: JsonObject): string {
  const { prompt, tool_input, tool_response, output, tool_calls, error, message, last_assistant_message } = input;
  const content = [prompt, tool_input, tool_response, output, tool_calls, error, message, last_assistant_message];
  const isHeld = (word: string) => word.length >= 3 && someString(content, (held) => held.includes(word));
  // Not at the top of the file, where a pattern of Unicode classes would cost every call half a millisecond.
  const words = /(?:[\\%]?[\p{L}\p{N}_])+/gu;
  return text.slice(0, 1000).replace(words, (word) => (readingsOf(word).some(isHeld) ? '…' : word));
}

/** Quoting glues an escape such as `\n` or `%20` to the next word, and may spell a word's own letters as escapes. */
function readingsOf(word: string): string[] {
  const decoded = word.replace(/\\u([\da-f]{4})/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
  const escapes = /\\(?:u[\da-f]{4}|x[\da-f]{2}|\d{1,3}|.)|%[\da-f]{2}/i;
  return [word, decoded].flatMap((text) => [...text.split(escapes), ...text.split(/[\\%]/)]);
}

/** Records a hook run, content included, in the file that HOOKWRIGHT_TRACE names. */
export function trace(file: string, record: JsonObject): void {
  try {
    fs.appendFileSync(file, `${JSON.stringify(record)}\n`, { mode: 0o600 });
  } catch {
    // Tracing never changes the outcome.
  }
}
