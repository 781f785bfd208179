import path from 'node:path';
import type { LogLine } from '../../model/data-folder.ts';
import type { HookContext, HookState, JsonObject } from '../../model/hook.ts';
import { asText, copyJson } from '../../model/json.ts';
import type { AnyInput, HookRow, Protocol, Table } from '../../model/protocol.ts';
import { loadConfig } from '../handler/config.ts';
import type { Loader } from '../loader.ts';
import { currentFolder, dataDirOf, privateDir } from '../store/folders.ts';
import { appendLog } from '../store/log.ts';
import type { Settings } from '../store/options.ts';
import { openState, sharedStateDir, withMemoryFallback } from '../store/state.ts';
import { projectDirOf } from './project.ts';

/** What one run of the dispatcher knows. Whatever touches the disk is a function, and waits until it is needed. */
export interface DispatchSession {
  table: Table;
  protocol: Protocol;
  loader: Loader;
  raw: JsonObject;
  id: string;
  pluginRoot: string;
  launchDir: string;
  /** Where the session works now. */
  cwd?: string;
  dataDir(): string;
  /** Throws if the disk refuses. */
  state: HookState;
  /** The same for handlers, which go on without the disk. */
  hookState?: HookState;
  log(level: LogLine['level'], hook: string | undefined, text: string): void;
  /** For a plugin that has options. */
  settings?: SessionSettings;
}

export interface SessionSettings extends Settings {
  /** A copy with each secret option's value blanked. */
  hide<T>(value: T): T;
}

export function openSession(
  { table, protocol, pluginRoot, loader }: Pick<DispatchSession, 'table' | 'protocol' | 'pluginRoot' | 'loader'>,
  raw: JsonObject,
  input?: AnyInput,
): DispatchSession {
  // Worked out now, before a handler can change the variables.
  const home = dataDirOf(table);
  let made: string | undefined;
  const dataDir = () => {
    try {
      made ??= privateDir(home);
    } catch {
      // Under a read-only home, a guard that keeps no data must still run.
    }
    return made ?? home;
  };
  const id = String(input?.session_id ?? '');
  const log: DispatchSession['log'] = (level, hook, text) =>
    appendLog(dataDir, level, hook, session.settings?.hide(text) ?? text);
  const onDamage = (file: string) => log('broken', undefined, `the state was damaged, and is set aside as ${file}`);
  const session: DispatchSession = {
    table,
    protocol,
    loader,
    raw,
    id,
    pluginRoot,
    launchDir: process.env[protocol.variables.launchDir ?? ''] || currentFolder(input?.cwd),
    cwd: asText(input?.cwd),
    dataDir,
    state: openState(
      table.sourceHash ? () => sharedStateDir(table, home, id) : () => path.join(dataDir(), 'state'),
      id,
      onDamage,
    ),
    log,
  };
  return session;
}

/** A handler's `ctx`, and the way to abort its signal. */
export function createContext(
  session: DispatchSession,
  hook: HookRow,
  transcript: HookContext['transcript'],
): { ctx: HookContext; abort(): void } {
  let controller: AbortController | undefined;
  let config: JsonObject | undefined;
  const control = () => (controller ??= new AbortController());
  session.hookState ??= withMemoryFallback(session.state, (cause) =>
    session.log('broken', undefined, `the state could not be saved: ${(cause as Error).message}`),
  );
  const ctx: HookContext = {
    host: session.table.host,
    pluginRoot: session.pluginRoot,
    state: session.hookState,
    log: (text) => session.log('info', hook.id, String(text)),
    transcript,
    get raw() {
      return copyJson(session.raw);
    },
    get projectDir() {
      return projectDirOf(session.launchDir, session.cwd);
    },
    get dataDir() {
      return session.dataDir();
    },
    get config() {
      config ??=
        copyJson(session.settings?.config) ??
        loadConfig(session.table.plugin, copyJson(session.table.config), session.launchDir);
      return config;
    },
    get signal() {
      return control().signal;
    },
  };
  return { ctx, abort: () => control().abort(new Error('The hook timed out.')) };
}
