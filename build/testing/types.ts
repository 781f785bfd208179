import type { Driver, ProcessResult } from '../adapter/harness/real/types.ts';
import type { Effects, Replay } from '../adapter/harness/replay/types.ts';
import type { Host } from '../adapter/types.ts';
import type { Position } from '../model/diagnostic.ts';
import type { EventName } from '../model/events.ts';
import type { AnyResult, JsonObject } from '../model/hook.ts';
import type { Copy, HookDef, Plugin, Project } from '../model/plugin.ts';
import type { ResultKey, ResultKeyWith } from '../model/results.ts';
import type { HookGroup } from '../plan/entries.ts';
import type { Flag } from './cases/schema.ts';
import type { CaseStep, Expect } from './cases/types.ts';

/** One plugin on one host. */
export interface TestTarget {
  project: Project;
  plugin: Plugin;
  host: Host;
  replay: Replay;
  /** Absent for a host that cannot be run. */
  driver?: Driver;
  /** Of both copies, as the source would wire them. */
  entries: (HookGroup & { copy: Copy })[];
}

/** What plays cases: the replay, or a real host. */
export interface Engine {
  /** Why it cannot play this step, if it cannot. */
  obstacle(step: CaseStep, target: TestTarget): string | undefined;

  open(target: TestTarget): Promise<Scene>;
}

/** A scratch folder with a HOME and a project in it. */
export interface Scene {
  root: string;
  home: string;
  project: string;
  /** Where programs are, after the case's stand-ins. */
  path: string;
  exec(command: [string, ...string[]], env: Record<string, string>): Promise<ProcessResult>;
  /** Gives the folder of an installed copy of the plugin. */
  install(): string;
  play(session: CaseSession): Promise<Recording>;
  close(): Promise<unknown>;
}

export interface CaseSession {
  steps: CaseStep[];
  /** The installed plugin, if it is on. */
  root?: string;
  /** Whether the project has hook wiring. */
  wired: boolean;
  env: Record<string, string>;
  asks: boolean;
}

export interface Recording {
  /** One for each step. */
  steps: Played[];
  /** What the host said of the plugin as a whole. */
  problems: string[];
  /** What it said that did no harm. */
  warnings?: string[];
}

/** A step as it went: the hooks' results, and what the host did. */
export interface Played {
  runs: HookRun[];
  /** Absent if the turn was over before this step. */
  effects?: Effects;
  /** Why the host could not produce the step. */
  skipped?: string;
  /** The step was skipped although it could happen to a user, so later steps may lack what it would have done. */
  missed?: boolean;
  /** For a start: the variables that a later shell command had. */
  variables?: Record<string, string>;
  /** The file that a replayed Write or Edit changed, and what it left there. */
  wrote?: { file: string; text: string };
  /** What this way of running cannot show, with the reason. */
  hidden?: Hidden;
  /** What the observer plugin saw the tool get. */
  given?: unknown;
  /** Whether the host now has this input for the tool, under Claude's keys. */
  took?(input: JsonObject): boolean;
  /** Whatever else might explain a failure. */
  clues: string[];
}

export type Hidden = Partial<Record<keyof Expect, string>>;

export interface HookRun {
  hook: HookDef;
  /** Absent for fixed context. */
  input?: JsonObject;
  result: AnyResult;
  error?: string;
  /** What a script that exited with 0 printed of a crash. */
  hiddenCrash?: string;
  ms?: number;
}

/** What came of a step, the same for every host and engine. */
export interface Observation extends Record<Flag, boolean>, Record<ResultKeyWith<'reaches'>, string> {
  reason: string;
  error: string;
  input?: JsonObject;
  /** The text that a hook put in place of the tool's. */
  output?: string;
  /** The variables that hooks gave and a shell command had. */
  env?: JsonObject;
}

export interface Failure extends Partial<Position> {
  text: string;
  /** The hook at fault, where that is known. */
  hook?: string;
  /** And the event on which it was. */
  event?: EventName;
  /** Where it is not known: the hooks that the failed step was for. Without them, any that ran in the case may be at fault. */
  suspects?: { hook: string; event: EventName }[];
}

export interface CaseResult extends Partial<Position> {
  plugin: string;
  host: string;
  name: string;
  /** `partial`: what could be judged held, and `skips` names the rest. */
  status: 'passed' | 'partial' | 'skipped' | 'failed';
  failures: Failure[];
  skips: string[];
  /** What the host said of the plugin that did no harm. */
  warnings: string[];
  /** The hooks that ran. */
  fired: string[];
  /** By hook, the events that it ran on. */
  events: Record<string, EventName[]>;
  /** By hook, the result keys that it gave. */
  answers: Record<string, ResultKey[]>;
  /** By hook, what it printed of a crash, although it exited with 0. */
  hiddenCrashes: Record<string, string>;
  ms: number;
}
