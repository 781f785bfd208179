import type { Diagnostic } from '../model/diagnostic.ts';
import type { EventName } from '../model/events.ts';
import type { JsonObject } from '../model/hook.ts';
import type { Marks } from '../model/marks.ts';
import type { ComponentKind, HookDef, Metadata, Plugin, SourceFile } from '../model/plugin.ts';
import type { DecodeContext, Decoding, Protocol } from '../model/protocol.ts';
import type { ResultKey } from '../model/results.ts';
import type { Borrowing } from './borrowing.ts';
import type { Driver } from './harness/real/types.ts';
import type { Replay } from './harness/replay/types.ts';
import type { Installs, Trust } from './installs/types.ts';
import type { Rollout } from './rollout/types.ts';

/** Everything about one host. `defineHost` makes one, and `hosts/index.ts` lists it. */
export interface Host {
  name: string;
  title: string;
  spec: Spec;
  emit: Emitter;
  protocol: Protocol;
  /** The data that `protocol` was made from. A built plugin's dispatcher holds the part that it needs. */
  decoding: Decoding;
  /** Why the real host has never been run, as a sentence. All that is stated of it is then marked as unverified. */
  unverified?: string;
  /** The builds for other hosts that it loads too. */
  borrows?: readonly Borrowing[];
  packaging?: Packaging;
  /** How `enable` turns plugins on for everyone in a repository. Absent: the host has no such setting. */
  rollout?: Rollout;
  /** How `verify` runs the real host, and how `test` plays it. An `unverified` host has no driver. */
  harness(): Promise<{ driver?: Driver; replay: Replay }>;
  /** Where the host keeps installed plugins, for `doctor`. */
  installs(): Promise<{ installs: Installs }>;
  /** For a host that runs a hook only once the user has approved it: how `doctor` finds those that are not. */
  trust?(): Promise<{ trust: Trust }>;
}

/** What a host asks of a release, beyond the zip that every host gets. */
export interface Packaging {
  /** Its plugin is an npm package. */
  npm?: boolean;
  /** More names for the zip, where the host picks a release's asset by name. */
  aliases?(plugin: string): string[];
  /** What its users must do after any update. */
  afterUpdate?: string;
  /** Its approval covers a clone's `.git` too, which differs each time it fetches, so it must install from a subfolder. */
  approvesGitFolder?: true;
}

/** Something that the host does not do as Claude does, and why. */
export interface Difference {
  level: 'emulated' | 'degraded';
  why: string;
}

/** A fact about a hook or component on a host. The worst one sets its level in `audit`, so `native` is only a note. */
export interface Finding {
  level: 'native' | 'unverified' | Difference['level'] | 'unsupported' | 'skipped';
  why: string;
}

/** How one component, option or other part of a plugin fares on a host. */
export interface Assessment {
  kind: ComponentKind | 'options' | 'other';
  name: string;
  /** Tells it from another of the same kind and name. */
  path?: string;
  findings: Finding[];
}

/** What the host can do. It drives the build's warnings, the dispatcher, `audit` and the docs. */
export interface Spec {
  events: Partial<Record<EventName, EventSupport>>;
  /** By the host's own event name. */
  natives?: Record<string, NativeEvent>;
  /** The Claude tools that it has an equal of. Absent: all of them. */
  tools?: readonly string[];
  /** The ways to act that fire no hook. */
  unseen?: readonly UnseenRoute[];
  /** The output that a PostToolUse hook's `output` does not replace. `what` completes "cannot replace …". */
  unreplaced?: readonly UnseenRoute[];
  /** Its other limits, each of which concerns only some hooks. */
  limits?: readonly Limit[];
  /** Claude's input keys that it never sends. */
  lacks?: readonly string[];
  /** It speaks Claude's protocol and matchers, so scripts and fixed context need no dispatcher. */
  direct?: boolean;
  /** The fields of a manifest entry that keep their meaning when its script runs through the dispatcher. */
  chainFields?: readonly string[];
  /** The fields of a manifest entry by which the host itself runs a hook in the background. */
  backgroundFields?: readonly string[];
  /** It ends the turn after this many refused stops in a row, whatever a hook's `maxStops`. */
  stopLimit?: number;
  /** It takes result `env` only in front of each shell command, on this event of its own. */
  envPrefixOn?: string;
  /** It shows messages only on this event, so a broken install can be reported nowhere else. */
  warnsOnlyOn?: EventName;
  /** It has no transcript file. Its extension keeps one, but only for a plugin that ships the reader. */
  transcriptOnDemand?: true;
  /** Its folder has a `dialect.ts`, so scripts that were written for it run on every host. */
  hasDialect?: true;
  /** Paths in a plugin that it reads as a manifest. A source file there could turn the hooks off. */
  manifestPaths: readonly string[];
  /** The file of a built plugin whose `hooks` lists its entries. Absent for a host that runs no command lines. */
  hooksPath?: string;
  /** A kind that is absent does not load there. */
  components: Partial<Record<ComponentKind, true | Difference>>;
  /** Plugin names that it refuses. */
  reservedNames?: RegExp;
  /** What comes just before the session's id in a payload. With it, the launcher defers events with no Node. */
  sessionKey?: string;
}

/**
 * A host's own limit, which concerns the hooks that meet every condition that it has. Its finding is only a note if it
 * takes a particular set-up.
 */
export interface Limit {
  finding: Finding;
  events?: readonly EventName[];
  /** The hook seems to return this key. */
  result?: ResultKey;
  /** The hook's code has this text. */
  sign?: RegExp;
  concerns?(hook: HookDef, plugin: Plugin): boolean;
}

/** A way to do what one of Claude's tools does, for which the host fires no hook. */
export interface UnseenRoute {
  /** The tools whose guards it passes. Absent: all of them. */
  tools?: readonly string[];
  /** Completes "does not see …". */
  what: string;
  /** The tool that the model uses in place of `tools`. Every hook on them misses the route, unless it is on this one too. */
  instead?: string;
  /** It goes through the shell, so a guard whose `if` is a rule on paths sees it. */
  inShell?: true;
}

export interface EventSupport {
  /** The host's events that bring this one. */
  carriers: Carrier[];
  /** A key that is absent is dropped. `as` delivers it as another. */
  results: Partial<Record<ResultKey, true | (Difference & { as?: ResultKey | 'tty' })>>;
  /** The matcher values that it has, where not all of Claude's. `as` is the value that it arrives under. */
  values?: Record<string, true | (Difference & { as?: string })>;
  lacks?: readonly string[];
  /** Its payload lacks `last_assistant_message`, so the dispatcher takes that from the transcript. */
  answerInTranscript?: true;
  /** With `tool`, it concerns only the hooks that match that tool. */
  difference?: Difference & { tool?: string };
}

export interface Carrier {
  native: string;
  /** Wired only for hooks that match one of these values. */
  only?: readonly string[];
  /** For an event that must wait: `record` notes that it is owed, and `deliver` delivers it. */
  deferred?: 'record' | 'deliver';
  /** It brings the event only in payloads that have one of the `unsure` marks. */
  unsure?: boolean;
  /** For a further way to make a tool call, which only the dispatcher can present as one: what `audit` calls it. */
  route?: string;
  /** Wired only for hooks that can match an MCP tool. */
  onlyMcp?: true;
}

export type { Marks };

export interface NativeEvent {
  /** The characters of context that one entry can return. */
  contextCap?: number;
  /** Each hook gets its own entry, and so its own allowance of context. */
  separate?: boolean;
  /** The host matches on more than its payload holds, so the dispatcher does not try the matcher again. Needs `separate`. */
  matchesAlone?: true;
  /** The host gives up after this long, whatever the manifest says. */
  deadlineMs?: number;
  /** Marks of an event that Claude would not fire. They let the launcher decide with no Node. */
  falseEvents?: Marks[];
  /** By matcher value, the marks that prove it. `Write|Edit` stands for a call that can be either. */
  subjects?: Record<string, Marks[]>;
  /** Marks of a payload that only the dispatcher can judge. */
  unsure?: Marks[];
  /** The host may send it twice in a row. */
  repeats?: boolean;
  /** For a `deliver` carrier: text that the transcript gains with each compaction, where the host announces none. */
  compactionMark?: string;
  /** For a `deliver` carrier: text that the transcript gains with each of the model's answers. */
  answerMark?: string;
  /** For a `deliver` carrier: what comes before the transcript's path in the payload, or else that path as a word for sh, in which `$hw_id` is the session. */
  transcript?: { key: string } | { inSh: string };
  /**
   * For a host that does not take the whole reply from stdout: shell code that gets the reply from `$(hw_answer)`, passes
   * it on, and exits.
   */
  aroundReply?: string;
  /** Its `falseEvents` are so frequent that the launcher looks for them before it starts any hook. */
  oftenFalse?: true;
  /** Shell code that prints the fixed reply in the file "$1", where a plain copy will not do. */
  printReply?: string;
  /** For `contains`: the payload's key for the text to search, and for tool events how to tell a shell call. */
  prefilter?: {
    textKey: string;
    /** `named` has the marks of the shell tools that a hook can also ask for by another name. */
    shell?: { key: string; marks: Marks; named: Record<string, string> };
  };
}

/** An entry's command line, for each kind of shell that a host may give it to. */
export interface CommandLines {
  posix(): string;
  powershell(): string;
  posixOrPowershell(): string;
  cmdOrPowershell(): string;
  /** As `posixOrPowershell`, for a host that pipes the payload into the line's start, or appends it as a here-document. */
  aroundPayload(): string;
}

/**
 * How a command finds a folder: in a variable, as the working folder, or as the nearest one at or above that which holds
 * the launcher. `inSh` spells the variable for sh, where `$NAME` will not do. `pasted` is for a host that sets no
 * variable, and only pastes the path, unquoted, in place of this text. The line then sets the variable itself.
 */
export type Folder = { variable: string; inSh?: string; pasted?: string } | 'cwd' | 'ancestor';

/** What the launcher does: start the dispatcher, say nothing, or print this reply. */
export type LauncherAction = 'dispatch' | 'skip' | { reply: string };

/** Applies if HOOKWRIGHT_DISABLE lists one of these names, or if the payload holds one of these sequences of marks. */
export type LauncherRule<Action = LauncherAction> = ({ disabled: string[] } | { any: Marks[] }) & { action: Action };

/** What every launcher is rendered from. The first rule that applies decides. */
export interface FastPaths<Action = LauncherAction> {
  rules: LauncherRule<Action>[];
  otherwise: Action;
}

/** One entry of a hook manifest. */
export interface ManifestEntry {
  /** Unique in its plugin, and safe in any shell. */
  key: string;
  native: string;
  /** Names the plugin and its hooks, for a host that lists them. */
  title: string;
  /** In the host's own syntax. */
  matcher?: string;
  /** A string is the author's own line. Absent for a hook that is only native fields. */
  command?: CommandLines | string;
  timeoutMs?: number;
  statusMessage?: string;
  /** The host gives up on this event after this long, whatever the manifest says. */
  deadlineMs?: number;
  /** The hook's `native` fields for this host. */
  fields: JsonObject;
  /** For a host with a launcher of its own. */
  fastPaths?: FastPaths;
  /** None of its handlers can use the network. */
  offline?: true;
  /** For an entry with a required hook, on a host with a launcher of its own: the denial for a broken install, and the calls that it spares. */
  required?: { reply: string; unless: { any: Marks[]; isRequired: boolean }[] };
}

export interface HostFile {
  /** Relative to the plugin root. */
  path: string;
  content: Buffer | string;
  executable?: boolean;
}

/** What decides how far a direct host's matcher is widened, to the other names that its hooks' calls arrive under. */
export interface MatcherScope extends Pick<DecodeContext, 'plugin' | 'mcpServers'> {
  /** The entry's kind. Only `dispatch` tries each hook's matcher again, and `direct` and `native` are never widened. */
  kind: 'dispatch' | 'fixed' | 'direct' | 'native';
}

export interface Emitter {
  /** The plugin's own folder. */
  root: Folder;
  /** One matcher in the host's syntax that lets through every call that these hooks match. */
  matcher(native: string, hooks: readonly HookDef[], scope?: MatcherScope): string | undefined;
  /** For a host that runs no command lines: the file that starts the dispatcher, in place of the shell launchers. */
  launcher?(plugin: string, wires: ManifestEntry[]): HostFile;
  /** Source files that `manifests` writes in another form, so they are not mirrored into a shipped plugin. */
  absorbs?: readonly string[];
  /** In the order to write them: a file comes before any that names it. */
  manifests(plugin: Plugin, wires: ManifestEntry[], extra: JsonObject): HostFile[];
  /** These files of skills, agents, commands and MCP servers, in the form that the host loads. */
  components(files: SourceFile[], plugin: Plugin): HostFile[];
  /** What that conversion keeps and loses. */
  assess(plugin: Plugin): Assessment[];
  /** It keeps only one MCP server of each name, from whichever plugin. */
  sharesServerNames: boolean;
  /** Paths in a plugin that mean something to this host alone, and what it does with each. A folder's ends in a slash. */
  ownPaths: Record<string, Finding>;
  /** What the host would refuse in the plugin's manifest, and the build cannot repair. */
  checkManifest(plugin: Plugin): Diagnostic[];
  marketplace?: {
    path: string;
    /** The file's own fields, for one that we create. */
    header(meta: Metadata): JsonObject;
    /** `source` is the plugin's folder, starting with `./`. */
    entry(meta: Metadata, source: string): JsonObject;
  };
  /** Wiring for hooks that run from the repository itself. */
  project?: {
    path: string;
    /** The folder that holds `path`'s tree. */
    dir?: Folder;
    /** In a linked worktree the host reads this file from the main checkout. */
    fromMainCheckout?: true;
    /** Fields that the file must have. */
    header?: JsonObject;
    /** Fields that the host adds to a file that lacks them. A new file has them, so that no clone is left with a change. */
    initial?: JsonObject;
    /** Our part of the file. Each item of its lists must name `dir`, which is how it is found again. */
    settings(wires: ManifestEntry[], dir: string): JsonObject;
  };
}
