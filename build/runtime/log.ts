import fs from 'node:fs';
import path from 'node:path';
import type { JsonObject } from '../model/hook.ts';
import { someString } from '../model/json.ts';

export const LOG_FILE = 'hookwright.log';
const LOG_CAP_BYTES = 256 * 1024;

/** One line of the log. `info` is a hook's own text or a background result; `dropped` is an undeliverable key. */
export interface LogLine {
  time: string;
  level: 'info' | 'dropped' | 'error' | 'broken';
  hook?: string;
  text: string;
}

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
  const { prompt, tool_input, tool_response, tool_calls, error, message, last_assistant_message } = input;
  const content = [prompt, tool_input, tool_response, tool_calls, error, message, last_assistant_message];
  return text
    .slice(0, 1000)
    .replace(/[\p{L}\p{N}_]{3,}/gu, (word) => (someString(content, (held) => held.includes(word)) ? '…' : word));
}

/** Records a hook run, content included, in the file that HOOKWRIGHT_TRACE names. */
export function trace(file: string, record: JsonObject): void {
  try {
    fs.appendFileSync(file, `${JSON.stringify(record)}\n`, { mode: 0o600 });
  } catch {
    // Tracing never changes the outcome.
  }
}
