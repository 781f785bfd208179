import path from 'node:path';
import type { HookContext, HookState, JsonObject } from '../model/hook.ts';
import { copyJson } from '../model/json.ts';
import type { AnyInput, HookRow, Protocol, Table } from '../model/protocol.ts';
import { loadConfig } from './config.ts';
import { dataDirOf, gitRoot, privateDir } from './folders.ts';
import type { Loader } from './loader.ts';
import { appendLog, type LogLine } from './log.ts';
import { openState } from './state.ts';

/** What one run of the dispatcher knows. Whatever touches the disk is a function, and waits until it is needed. */
export interface Session {
  table: Table;
  protocol: Protocol;
  /** Absent when a test calls a hook itself. */
  loader?: Loader;
  raw: JsonObject;
  id: string;
  pluginRoot: string;
  launchDir: string;
  dataDir(): string;
  state: HookState;
  log(level: LogLine['level'], hook: string | undefined, text: string): void;
}

export function openSession(
  { table, protocol, pluginRoot, loader }: Pick<Session, 'table' | 'protocol' | 'pluginRoot' | 'loader'>,
  raw: JsonObject,
  input?: AnyInput,
): Session {
  let made: string | undefined;
  const dataDir = () => {
    try {
      made ??= privateDir(dataDirOf(table));
    } catch {
      // Under a read-only home, a guard that keeps no data must still run.
    }
    return made ?? dataDirOf(table);
  };
  const id = String(input?.session_id ?? '');
  return {
    table,
    protocol,
    loader,
    raw,
    id,
    pluginRoot,
    launchDir: process.env[protocol.variables.launchDir ?? ''] || process.cwd(),
    dataDir,
    state: openState(() => path.join(dataDir(), 'state'), id),
    log: (level, hook, text) => appendLog(dataDir, level, hook, text),
  };
}

/** A handler's `ctx`, and the way to abort its signal. */
export function createContext(session: Session, hook: HookRow): { ctx: HookContext; abort(): void } {
  let controller: AbortController | undefined;
  let config: JsonObject | undefined;
  const control = () => (controller ??= new AbortController());
  const ctx: HookContext = {
    host: session.table.host,
    pluginRoot: session.pluginRoot,
    state: session.state,
    log: (text) => session.log('info', hook.id, String(text)),
    get raw() {
      return copyJson(session.raw);
    },
    get projectDir() {
      return gitRoot(session.launchDir) ?? session.launchDir;
    },
    get dataDir() {
      return session.dataDir();
    },
    get config() {
      config ??= loadConfig(session.table.plugin, copyJson(session.table.config));
      return config;
    },
    get signal() {
      return control().signal;
    },
  };
  return { ctx, abort: () => control().abort(new Error('The hook timed out.')) };
}
