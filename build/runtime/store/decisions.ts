import fs from 'node:fs';
import path from 'node:path';
import type { DecisionLine, DecisionVerdict } from '../../model/data-folder.ts';
import type { AnyResult } from '../../model/hook.ts';
import type { AnyInput, Table } from '../../model/protocol.ts';
import { isoTime } from '../../util/iso-time.ts';
import { decisionsFile } from '../../util/user-folders.ts';
import type { HookCall, HookOutcome } from '../dispatch/outcome.ts';

const CAP_BYTES = 1024 * 1024;
/** Asking for the file's size costs as much as writing the line, so only one write in this many does. */
const WRITES_PER_CHECK = 50;

/** What `hookwright log` says of a hook's run, if anything. `result` is what counts of the outcome. */
export function verdictToLog(
  { error, broken }: HookOutcome,
  { deny, halt, ask, input, output }: AnyResult,
  seen: AnyInput,
): DecisionVerdict | undefined {
  if (error || broken) return (deny ?? output) === undefined ? 'failed' : 'failed, refused';
  if (deny !== undefined || halt !== undefined) return 'refused';
  return ask !== undefined ? 'asked' : input || (output ?? seen.output) !== seen.output ? 'rewrote' : undefined;
}

/** Adds a line to the one file that all plugins on all hosts share. It holds no reason, as one may quote the input. */
export function logDecision({ host, plugin }: Table, { hook, input }: HookCall, verdict: DecisionVerdict): void {
  const tool = typeof input.tool_name === 'string' ? input.tool_name.slice(0, 200) : undefined;
  const line: DecisionLine = {
    time: isoTime(new Date()),
    host,
    hook: `${plugin}/${hook.id}`,
    event: hook.event,
    tool,
    verdict,
  };
  try {
    const file = decisionsFile();
    if (!fs.existsSync(file)) fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    else if (Math.random() * WRITES_PER_CHECK < 1 && fs.statSync(file).size > CAP_BYTES)
      fs.renameSync(file, `${file}.1`);
    const descriptor = fs.openSync(file, 'a', 0o600);
    fs.writeSync(descriptor, `${JSON.stringify(line)}\n`);
    fs.closeSync(descriptor);
  } catch {
    // A full or read-only disk must not cost the reply.
  }
}
