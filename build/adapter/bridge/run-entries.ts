import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { AnyResult as Reply } from '../../model/hook.ts';
import { holdsMarks } from '../../model/marks.ts';
import { supervise } from '../../runtime/index.ts';
import type { FastPaths, LauncherRule, ManifestEntry } from '../types.ts';

// The launcher of a host that has no shell hooks. It ships inside the host's extension. Hooks run in a process of
// their own, because such a host gives an extension no time limit, and may block the tool or exit when one fails.

interface ExtensionEntry extends FastPaths, Pick<ManifestEntry, 'required' | 'offline'> {
  key: string;
  native: string;
  matcher?: string;
  timeoutMs: number;
}

export interface ExtensionTable {
  plugin: string;
  entries: ExtensionEntry[];
}

/** One of the host's events, as its extension hands it over. */
export interface BridgedEvent {
  native: string;
  /** The host's name for the tool, on a tool event. */
  tool?: string;
  /** Called for each entry that wants the event, with what the entries before it have answered. */
  payload(replySoFar: Reply): { cwd: string };
  /** The variables for the hooks. */
  env(): NodeJS.ProcessEnv;
  show(message: string): void;
  /** Awaited before a process starts, for work that a call which is settled with none should not pay for. */
  prepare?(): Promise<void>;
}

interface Launch extends Pick<BridgedEvent, 'prepare'> {
  payload: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** The build puts it in front of this code. */
declare const table: ExtensionTable;

const START = fileURLToPath(new URL('start.cjs', import.meta.url));
const DISPATCHER = fileURLToPath(new URL('dispatch.cjs', import.meta.url));
/** In any other runtime, `process.execPath` is the host itself. */
const RUNS_ON_NODE = !process.versions.bun && !process.versions.electron;

export const hasEntries = (...natives: string[]) => table.entries.some(({ native }) => natives.includes(native));

/** Runs the entries for one event in turn, and merges their replies. */
export async function runEntries({ native, tool = '', payload, env, show, prepare }: BridgedEvent): Promise<Reply> {
  const merged: Reply = {};
  for (const entry of table.entries) {
    if (entry.native !== native || (entry.matcher && !new RegExp(entry.matcher).test(tool))) continue;
    const sent = payload(merged);
    const hookEnv = merged.env ? { ...env(), ...(merged.env as object) } : env();
    const launch = { payload: JSON.stringify(sent), cwd: sent.cwd, env: hookEnv, prepare };
    const { message, context, env: variables, ...rest } = await run(entry, launch);
    if (message) show(message);
    if (context) merged.context = merged.context ? `${merged.context}\n\n${context}` : context;
    if (variables) merged.env = { ...merged.env, ...variables };
    Object.assign(merged, rest);
  }
  return merged;
}

/** Fixed context and a `contains` miss are settled from the payload's text, with no process. */
function run(entry: ExtensionEntry, launch: Launch): Reply | Promise<Reply> {
  const { HOOKWRIGHT_DISABLE = '', HOOKWRIGHT_TRACE } = launch.env;
  const off = HOOKWRIGHT_DISABLE.split(/[, ]+/);
  const applies = (rule: LauncherRule) =>
    'disabled' in rule
      ? rule.disabled.some((name) => off.includes(name))
      : rule.any.some((marks) => holdsMarks(launch.payload, marks));
  const action = entry.rules.find(applies)?.action ?? entry.otherwise;
  if (action === 'skip') return {};
  // Only the dispatcher writes the trace.
  return action === 'dispatch' || HOOKWRIGHT_TRACE ? dispatch(entry, launch) : JSON.parse(action.reply);
}

/** A broken install warns, and blocks only the calls that a required hook would see. */
async function dispatch({ key, timeoutMs, required, offline }: ExtensionEntry, launch: Launch): Promise<Reply> {
  const { payload, cwd, env, prepare } = launch;
  const failed = (why: string): Reply => {
    const message = `The hooks of the ${table.plugin} plugin did not run: ${why}`;
    const rule = required?.unless.find(({ any }) => any.some((marks) => holdsMarks(payload, marks)));
    return required && rule?.isRequired !== false ? JSON.parse(required.reply.replace('%s', message)) : { message };
  };
  if (![START, DISPATCHER].every(fs.existsSync)) return failed('it is missing files. Reinstall it.');
  await prepare?.();
  // A failure to start is sometimes thrown, and a required hook must deny then too.
  const reply = await supervise({
    spawn,
    command: [RUNS_ON_NODE ? process.execPath : 'node', START, key],
    payload,
    env,
    cwd: fs.existsSync(cwd) ? cwd : path.parse(START).root,
    limitMs: timeoutMs,
    offline,
  }).catch(() => undefined);
  if (reply !== undefined) return JSON.parse(reply || '{}');
  const needs = 'they need Node.js 18 or later, and an undamaged install.';
  return failed(RUNS_ON_NODE ? needs : `Node.js was not found, or could not start them; ${needs}`);
}
