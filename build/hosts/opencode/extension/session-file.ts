import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { shared } from '../../../adapter/bridge/shared-state.ts';
import { STOP_FEEDBACK } from '../../../model/protocol.ts';
import { TRANSCRIPT_FILE } from '../../../model/transcript.ts';
import { type SessionRecord, textRecord, usageOf } from '../../../transcript/format.ts';
import { removeExpired } from '../../../util/expiry.ts';
import { xdgDir } from '../../../util/user-folders.ts';
import { mcpToolsNamed } from '../mcp-tools.ts';
import type { Message, Part } from './api.ts';
import { isRefusal, messagesOf, textOf } from './messages.ts';
import type { Project } from './project.ts';
import { show } from './user.ts';

// OpenCode keeps sessions in a database. For hooks that read the transcript, we keep a file of each session's records.

/** The build ships the reader only in a plugin that has such a hook. No other plugin makes a copy of the session. */
const IS_NEEDED = fs.existsSync(new URL(TRANSCRIPT_FILE, import.meta.url));
/** Between two hooks a session seldom gains more messages than this. */
const RECENT_MESSAGES = 4;

interface SessionFile {
  /** The type and id of each record in the file. */
  written: Set<string>;
  /** The newest message that was looked at. Every earlier one was too. */
  lastMessage?: string;
  /** Updates take turns. */
  queue: Promise<void>;
}

const files = shared('opencode.sessionFiles', () => new Map<string, SessionFile>());

export function sessionFileOf(id: string): string | undefined {
  if (!IS_NEEDED) return undefined;
  const folder = path.join(xdgDir('XDG_DATA_HOME', '.local/share', os.homedir), 'hookwright/transcripts/opencode');
  return path.join(folder, `${id.replace(/[^\w-]/g, '_')}.jsonl`);
}

export async function updateSessionFile(project: Project, id: string): Promise<void> {
  const file = sessionFileOf(id);
  if (!file) return;
  const state = files.get(id) ?? { written: new Set(), queue: Promise.resolve() };
  files.set(id, state);
  state.queue = state.queue
    .then(() => addNewRecords(project, id, file, state))
    .catch((cause) => show(project, `Hooks cannot read this session's transcript: ${cause.message}`));
  await state.queue;
}

/** Has the next update write the file anew, as after an undo. */
export function resetSessionFile(id: string): void {
  const state = files.get(id);
  if (state) state.lastMessage = undefined;
}

async function addNewRecords(project: Project, id: string, file: string, state: SessionFile): Promise<void> {
  const isAnew = state.lastMessage === undefined;
  const recent = isAnew ? [] : await messagesOf(project, id, RECENT_MESSAGES);
  // The oldest message may be a reply that was still being written, with a queued prompt after it.
  const reachesBack = recent.slice(1).some(({ info }) => info.id === state.lastMessage);
  const messages = reachesBack ? recent : await messagesOf(project, id);
  if (isAnew) {
    state.written.clear();
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    removeExpired(path.dirname(file));
    fs.writeFileSync(file, '', { mode: 0o600 });
  }
  let lines = '';
  for (const message of messages) {
    const timestamp = message.info.time && new Date(message.info.time.created).toISOString();
    for (const record of recordsOf(message, project)) {
      const key = `${record.type} ${record.id}`;
      if (!state.written.has(key)) lines += `${JSON.stringify({ ...record, timestamp })}\n`;
      state.written.add(key);
    }
  }
  fs.appendFileSync(file, lines, { mode: 0o600 });
  state.lastMessage = messages.at(-1)?.info.id;
}

function recordsOf({ info, parts }: Message, project: Project): SessionRecord[] {
  if (info.role === 'user') {
    const type = parts.some(isRefusal) ? 'stop-feedback' : 'prompt';
    return textRecord(type, type === 'prompt' ? textOf(parts) : textOf(parts).replace(STOP_FEEDBACK, ''), info.id);
  }
  if (info.summary) return [];
  const records = parts.flatMap((part) =>
    part.type === 'tool' ? callRecords(part, project) : textRecord('answer', textOf([part]), part.id),
  );
  if (!info.finish || !info.tokens) return records;
  const { input, output, cache } = info.tokens;
  // OpenCode leaves the cached tokens out of `input`.
  const counts = { input: input + cache.read + cache.write, output, cacheRead: cache.read, cacheWrite: cache.write };
  return [{ type: 'usage', id: info.id, model: info.modelID, usage: usageOf(counts) }, ...records];
}

function callRecords({ tool = '', callID: id = '', state }: Part, { config, pluginServers }: Project): SessionRecord[] {
  // While a call is pending, the model is still writing its arguments.
  if (!state || state.status === 'pending') return [];
  const mcpTools = mcpToolsNamed(tool, Object.keys(config.mcp ?? {}), pluginServers);
  const call: SessionRecord = {
    type: 'call',
    id,
    tool,
    args: state.input,
    ...(mcpTools.length && { payload: { mcpTools } }),
  };
  if (state.status === 'running') return [call];
  const failed = state.status === 'error' || (tool === 'bash' && state.metadata?.exit !== 0);
  return [call, { type: 'result', id, output: state.output ?? state.error ?? '', failed }];
}
