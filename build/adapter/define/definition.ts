import type { EventName } from '../../model/events.ts';
import type { JsonObject } from '../../model/hook.ts';
import type { Copy, Plugin } from '../../model/plugin.ts';
import type { CommonFields, Decoding, EventDecoding, Protocol } from '../../model/protocol.ts';
import type { Conversion } from '../convert/conversion.ts';
import type { Emitter, EventSupport, Folder, Host, ManifestEntry, NativeEvent, Spec } from '../types.ts';
import type { NativeMatcher } from './matchers.ts';

/** What a host's `host.ts` states. The keys that it shares with `Host`, `Spec` and `Decoding` are described there. */
export interface HostDefinition
  extends Pick<
      Host,
      'name' | 'title' | 'unverified' | 'borrows' | 'packaging' | 'rollout' | 'harness' | 'installs' | 'trust'
    >,
    Pick<Spec, 'direct' | 'chainFields' | 'backgroundFields' | 'stopLimit' | 'envPrefixOn' | 'hasDialect'>,
    Pick<
      Spec,
      'components' | 'reservedNames' | 'unseen' | 'unreplaced' | 'limits' | 'transcriptOnDemand' | 'warnsOnlyOn'
    >,
    Omit<Decoding, 'natives'> {
  /** The export of the host's `quirks.ts`. */
  protocol(decoding: Decoding): Protocol;
  /** An optional key that is not named here is one that the host lacks. */
  fields: CommonFields;
  /** What the name of each MCP tool starts with, in the host's matchers. */
  mcpPrefix?: string;
  /** By Claude's name. An event that is absent does not exist there. */
  events: Partial<Record<EventName, EventDefinition>>;
  /** How it shows `message` and `terminal`, on each event where Claude takes them. An event's `results` win. */
  notices?: Pick<EventSupport['results'], 'message' | 'terminal'>;
  manifest: ManifestDefinition;
  /** `extension` is for a host that runs no command lines, and loads its folder's `extension.ts` instead. */
  hooks: HooksFile | 'extension';
  /** Absent `header` and `entry` are Claude's. */
  marketplace?: { path: string } & Partial<Emitter['marketplace']>;
  project?: ProjectDefinition;
  /** The form in which it loads each kind of `components`. Absent: Claude's layout, with no key or placeholder heeded. */
  conversion?: Conversion;
}

/** The part of a definition that a host's `components.ts` states. */
export type ComponentFacts = Pick<HostDefinition, 'components' | 'conversion'>;

/**
 * One of Claude's events on this host. The keys from `EventDecoding` and `NativeEvent`, and `matcher`, describe the
 * host's event that brings it. Where that one brings several, the first of them describes it.
 */
export interface EventDefinition
  extends Partial<EventSupport>,
    Omit<EventDecoding, 'event'>,
    Omit<NativeEvent, 'subjects' | 'prefilter'> {
  /** The host's name for the event. Absent: Claude's. Use `carriers` instead where one name is not enough. */
  native?: string;
  /** Absent: a regex on the host's tool names for a tool event, and no matcher for any other. */
  matcher?: NativeMatcher;
}

export interface ManifestDefinition {
  path: string;
  /** Other paths in a plugin that the host would read as a manifest, or for hooks. */
  otherPaths?: readonly string[];
  /** Absent: the plugin's metadata. The author's own `manifest.<host>` is merged over them. */
  fields?(plugin: Plugin, entries: ManifestEntry[]): JsonObject;
  /** The source may have a file at `path`, from which `fields` takes what it needs. */
  absorbsSource?: true;
}

/** How the host takes command lines, in hooks/hooks.json and in a project's settings. */
export interface HooksFile {
  /** How a command finds the plugin's own folder. */
  root: Folder;
  /** A plugin's entries go under `hooks` in its manifest, and it has no hooks/hooks.json. */
  inManifest?: true;
  /** Fields that the file must have beside `hooks`. */
  header?: JsonObject;
  entry(entry: ManifestEntry, owner: EntryOwner): JsonObject;
}

/** `id` is the plugin's name, or for a project's copy its folder. */
export interface EntryOwner {
  copy: Copy;
  id: string;
}

/** Wiring for hooks that run from the repository itself. */
export interface ProjectDefinition extends Omit<NonNullable<Emitter['project']>, 'settings'> {
  /** Our part of the file, given the copy's folder and its entries by event. Absent: `{ hooks }`. */
  settings?(wiring: { dir: string; hooks: JsonObject }): JsonObject;
}
