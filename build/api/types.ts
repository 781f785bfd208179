import type { EventName } from '../model/events.ts';
import type { Hook, HookInput, HookResult, HookState, JsonObject } from '../model/hook.ts';
import type { TranscriptEntry } from '../model/transcript.ts';

type Loose<Input> = Input extends unknown
  ? { [Key in keyof Input]?: Key extends 'tool_input' ? Partial<Input[Key]> : Input[Key] }
  : never;

/** Any part of an event's input. The rest is filled in. */
export type TestInput<Event extends EventName> = Loose<HookInput<Event>>;

export interface TestOptions {
  /** The default is `claude`. */
  host?: string;
  /** The plugin's registry, for `ctx.config` and `ctx.pluginRoot`. The default is the current project's, if any. */
  registry?: string;
  /** Stands for the user's config.json. The real one is never read. */
  config?: JsonObject;
  /** Starting files of the scratch project, by path. */
  files?: Record<string, string>;
  /** The session so far, oldest first, for `ctx.transcript()`. Entries that you add later are seen by later calls. */
  transcript?: TranscriptEntry[];
  /** Folders of your own, in place of scratch ones. They are not removed. */
  projectDir?: string;
  dataDir?: string;
  /** The default is 30,000. */
  timeoutMs?: number;
}

/** Calls that share one project, data folder and state, as the hooks of one session do. */
export interface TestSession {
  projectDir: string;
  dataDir: string;
  state: HookState;
  /** What the hooks passed to `ctx.log`. */
  logs: string[];
  /** Resolves to the hook's result, or to undefined for none. Rejects on a throw, a timeout or an invalid result. */
  call<Event extends EventName, Config = JsonObject>(
    event: Event,
    hook: Hook<Event, Config>,
    input?: TestInput<Event>,
  ): Promise<HookResult<Event> | undefined>;
  /** Removes the scratch folders. */
  close(): void;
}
