import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { AnyResult as Reply } from '../../model/hook.ts';
import { DONE, REPLY_MARK } from '../../model/protocol.ts';
import type { Marks, Shortcuts } from '../types.ts';
import type { Context } from './extension-api.ts';

// Hooks run in a process of their own, because pi gives an extension no time limit,
// and blocks the tool or exits when one fails.

interface Entry extends Shortcuts {
  key: string;
  native: string;
  matcher?: string;
  timeoutMs: number;
}

export interface ExtensionTable {
  plugin: string;
  entries: Entry[];
}

declare const table: ExtensionTable;

const START = fileURLToPath(new URL('start.cjs', import.meta.url));
const DISPATCHER = fileURLToPath(new URL('dispatch.cjs', import.meta.url));

/** Runs the entries for one event in turn, and merges their replies. */
export async function fire(native: string, event: object, ctx: Context): Promise<Reply> {
  const merged: Reply = {};
  const tool = 'toolName' in event ? String(event.toolName) : '';
  for (const entry of table.entries) {
    if (entry.native !== native || (entry.matcher && !new RegExp(entry.matcher).test(tool))) continue;
    const { sessionManager, cwd } = ctx;
    const payload = { sessionId: sessionManager.getSessionId(), sessionFile: sessionManager.getSessionFile(), cwd };
    const { message, context, ...rest } = await run(entry, JSON.stringify({ ...payload, ...event }), cwd);
    if (message) show(ctx, message);
    Object.assign(merged, rest, context && { context: merged.context ? `${merged.context}\n\n${context}` : context });
  }
  return merged;
}

/** Fixed context and a `contains` miss are settled from the payload's text, with no process. */
function run(entry: Entry, payload: string, cwd: string): Reply | Promise<Reply> {
  const { HOOKWRIGHT_DISABLE, HOOKWRIGHT_TRACE } = process.env;
  if (HOOKWRIGHT_DISABLE?.split(/[, ]+/).includes(table.plugin)) return {};
  const move = entry.rules.find(({ any }) => any.some((marks) => holds(payload, marks)))?.move ?? entry.otherwise;
  if (move === 'skip') return {};
  const plain = move !== 'dispatch' && !HOOKWRIGHT_TRACE && !HOOKWRIGHT_DISABLE?.includes(`${table.plugin}/`);
  return plain ? JSON.parse(move.reply) : dispatch(entry, payload, cwd);
}

function holds(text: string, marks: Marks): boolean {
  let from = 0;
  return marks.every((mark) => {
    const at = text.indexOf(mark, from);
    from = at + mark.length;
    return at >= 0;
  });
}

/** A broken install warns, and never blocks. */
function dispatch({ key, timeoutMs }: Entry, payload: string, cwd: string): Reply | Promise<Reply> {
  const failed = (why: string) => ({ message: `The hooks of the ${table.plugin} plugin did not run: ${why}` });
  if (![START, DISPATCHER].every(fs.existsSync)) return failed('it is missing files. Reinstall it.');
  // The reply comes on descriptor 3, so nothing that a hook prints can spoil it. On Windows its lines are marked.
  const marked = process.platform === 'win32';
  const args = ['--no-force-async-hooks-checks', START, key, ...(marked ? ['--marked'] : [])];
  const child = spawn(process.versions.bun ? 'node' : process.execPath, args, {
    cwd: fs.existsSync(cwd) ? cwd : undefined,
    env: { ...process.env, HOOKWRIGHT_HOST_PID: String(process.pid) },
    stdio: marked ? ['pipe', 'pipe', 'ignore'] : ['pipe', 'ignore', 'ignore', 'pipe'],
    windowsHide: true,
  });
  const pipe = child.stdio.at(marked ? 1 : 3);
  return new Promise((resolve) => {
    let text = '';
    const timer = setTimeout(() => finish(failed('they took too long.')), timeoutMs);
    function finish(reply: Reply) {
      clearTimeout(timer);
      child.kill('SIGKILL');
      pipe?.destroy();
      resolve(reply);
    }
    child.on('error', () => finish(failed('Node.js was not found. Install Node.js 18 or later.')));
    child.on('close', (code, signal) =>
      finish(code === 0 || signal === DONE.signal ? {} : failed('Node.js could not run them. Reinstall the plugin.')),
    );
    child.stdin?.on('error', () => {}).end(payload);
    pipe?.on('data', (chunk) => {
      text += chunk;
      if (!chunk.includes('\n')) return;
      const lines = text.split('\n').slice(0, -1);
      const line = marked ? lines.find((each) => each.startsWith(REPLY_MARK))?.slice(REPLY_MARK.length) : lines[0];
      try {
        if (line) finish(JSON.parse(line));
      } catch {
        finish(failed('their reply could not be read.'));
      }
    });
  });
}

export function show(ctx: Context, text: string): void {
  try {
    if (ctx.hasUI) {
      ctx.ui.notify(text, 'warning');
      return;
    }
  } catch {
    // The session has ended.
  }
  process.stderr.write(`${text}\n`);
}
