import type { Position } from './diagnostic.ts';
import type { EventName } from './events.ts';
import type { JsonObject } from './hook.ts';
import type { Options } from './options.ts';
import type { Rule } from './rule.ts';

/** The folder, inside each built plugin, that holds what the generator adds. */
export const RUNTIME_DIR = 'hookwright';

/** What the build found in a hook's code. */
interface Traits {
  /** It names `last_assistant_message`, which some hosts give only in their transcript. */
  lastAnswer?: true;
}

/** What a script and a command share. */
export interface Program extends Traits {
  args?: string[];
  env?: Record<string, string>;
  /** The host whose protocol it speaks, if not Claude's. */
  dialect?: string;
  /** Its code writes to /dev/tty, so it must keep the host's terminal. */
  terminal?: true;
  /** It may read the file at `transcript_path`. */
  transcript?: true;
}

export type Action =
  | ({ kind: 'handler'; file: string } & Traits)
  /** `interpreters` are tried in order; each is a program and its own arguments. */
  | ({ kind: 'script'; file: string; args: string[]; interpreters: string[][] } & Program)
  | ({ kind: 'command'; posix?: string; windows?: string } & Program)
  /** A fixed answer: `kind` is its result key. */
  | { kind: 'context' | 'deny' | 'ask'; text: string }
  | { kind: 'native' };

export const isProgram = (action: Action): action is Extract<Action, { kind: 'script' | 'command' }> =>
  action.kind === 'script' || action.kind === 'command';

/** The build does not read a handler's code for this, so each counts as one that can. */
export const canRewrite = ({ action, mayRewrite }: Pick<HookDef, 'action' | 'mayRewrite'>): boolean =>
  action.kind === 'handler' || mayRewrite === true;

/** A program's arguments and variables, on each host where they are not those of its action. */
export type ByHost = Record<string, { args: string[]; env?: Record<string, string> }>;

export const actionOn = ({ action, byHost }: HookDef, host: string): Action =>
  byHost?.[host] ? { ...action, ...byHost[host] } : action;

/** Where a key stands in the registry. A key that is absent gives its nearest parent. */
export type Locate = (...path: (string | number)[]) => Position;

/** A hook on one event. One with a list of events is several of these, with the same id. */
export interface HookDef {
  id: string;
  event: EventName;
  action: Action;
  byHost?: ByHost;
  /** The file that a context hook's text was read from. */
  contextFile?: string;
  /** Undefined matches everything. With `if`, it is narrowed to the tools that the rules can match. */
  matcher?: string;
  /** The rules of `if`, of which any may match. Absent too where they only name tools, as `matcher` then says it all. */
  rules?: Rule[];
  /** The `if` under `native`, which the dispatcher evaluates for a guard that cannot have an entry of its own. */
  nativeRule?: Rule;
  contains?: string[];
  timeoutMs: number;
  /** False when `timeoutMs` is the default. */
  hasTimeout: boolean;
  onError: 'continue' | 'deny';
  /** False when `onError` is the default. */
  hasOnError: boolean;
  /** It denies when it cannot run, and cannot be turned off. */
  required?: true;
  background: boolean;
  /** It decides nothing, so it need not run again when a later hook has rewritten the call. */
  observes?: true;
  /** On a gate event: a script whose code shows that it can rewrite the call. */
  mayRewrite?: true;
  /** On a gate event: a script whose code shows that it can refuse. It may be asked about one call twice. */
  mayRefuse?: true;
  /** It may replace a tool's output, so the hooks after it wait for it. */
  replacesOutput?: true;
  /** It may set variables for the agent's commands. */
  setsEnv?: true;
  /** Its code names HOOKWRIGHT_HOST. */
  readsHost?: true;
  /** The most stops in a row that it may refuse, where not the default. */
  maxStops?: number;
  skip: Record<string, string>;
  needs: string[];
  scope: 'plugin' | 'project' | 'both';
  native: Record<string, JsonObject>;
  statusMessage?: string;
  at: Locate;
}

/** Manifest fields that every host understands or ignores. */
export interface Metadata {
  name: string;
  version: string;
  description?: string;
  author?: { name: string; email?: string; url?: string };
  homepage?: string;
  repository?: string;
  license?: string;
  keywords?: string[];
}

export type ComponentKind = 'skills' | 'agents' | 'commands' | 'mcp';

export function componentKind(path: string): ComponentKind | undefined {
  return path === '.mcp.json' ? 'mcp' : (/^(skills|agents|commands)\//.exec(path)?.[1] as ComponentKind | undefined);
}

export interface SourceFile {
  /** Relative to the plugin root, with forward slashes. */
  path: string;
  /** The file on disk. */
  source: string;
  /** With line endings as they ship. */
  content: Buffer;
  executable: boolean;
  /** The hosts whose plugin holds it. */
  hosts: readonly string[];
}

export interface Plugin {
  meta: Metadata;
  /** Absolute paths. */
  registryFile: string;
  root: string;
  libs: Record<string, string>;
  hosts: string[];
  hooks: HookDef[];
  files: SourceFile[];
  /** The absolute paths that `include` names. They may ship although git ignores them. */
  included: Set<string>;
  checkout: Checkout;
  config: JsonObject;
  options: Options;
  /** The servers to bundle, by name. `entry` is as written, relative to the plugin. */
  mcp: Record<string, { entry: string; env?: Record<string, string> }>;
  manifest: Record<string, JsonObject>;
  at: Locate;
}

export interface Project {
  /** The absolute folder that holds the marketplaces, and that all other paths are relative to. */
  dir: string;
  /** Absolute. */
  registryFile: string;
  out: string;
  /** The root registry's own metadata, which names the marketplace. */
  meta: Metadata;
  /** By host: a settings file for project-scope hooks, in place of the usual one. */
  projectSettings: Record<string, string>;
  plugins: Plugin[];
}

/** A hook's shipped copy, or the one that is wired into the repository's own settings. */
export type Copy = 'plugin' | 'project';

export const pluginDir = (out: string, host: string, plugin: string, copy: Copy = 'plugin'): string =>
  `${out}/${copy === 'project' ? 'project/' : ''}${host}/${plugin}`;

/** The source as git sees it. All paths are absolute, with links resolved. */
export interface Checkout {
  /** The project's files that git tracks, and whether each is executable there. */
  tracked: Map<string, boolean>;
  /** Those of these paths that git ignores, by any rule, and does not track. */
  ignoredAmong(files: string[]): Set<string>;
  /** Takes files' bytes on disk, and gives those that every clone has, whatever line endings git uses here. */
  asCloned(onDisk: Map<string, Buffer>): Map<string, Buffer>;
}
