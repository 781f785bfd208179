import type { HostProcess } from '../harness/real/types.ts';

/** Where to look for a user's installs. */
export interface Machine {
  home: string;
  env: Record<string, string | undefined>;
  /** The folder whose own settings count too. */
  project: string;
  /** Gains each record that exists and cannot be read. */
  unreadable: Set<string>;
}

/** A program and its arguments. */
export type Command = string[];

/** One plugin as a host has it installed. */
export interface InstalledCopy {
  name: string;
  /** What the host's own commands call it. */
  id: string;
  /** The folder that the host runs, which is not always the one that it records. */
  dir: string;
  how: 'in place' | 'cached' | 'linked';
  /** It comes from a remote, so an update gets only what was pushed. */
  remote?: boolean;
  enabled: boolean;
  /** Only the project's own settings turn it on, and those count only in a folder that the user trusts. */
  byProject?: boolean;
  /** These bring it up to date even if its version is the same. None, if the host runs the source itself. */
  update: Command[] | string;
  /** As with `update`, a sentence stands in where the host has no command for it. */
  enable: Command | string;
  remove: Command | string;
}

/** Something that keeps hooks from running. */
export interface Obstacle {
  message: string;
  fix: string;
}

/** The host, started in a scratch HOME and project with no sight of the user's. */
export interface ScratchHost {
  home: string;
  project: string;
  start(args: string[]): HostProcess;
}

/** How a host keeps its installs. It ships in `hookwright/installs`, so it stays small. It opens no credentials. */
export interface Installs {
  copies(machine: Machine): InstalledCopy[];
  /** The commands that install a built plugin. `root` holds the marketplaces, and `dir` is the plugin's folder. */
  install(plugin: { name: string; marketplace: string; root: string; dir: string }): Command[];
  /** JSON files that can wire hooks by hand. */
  settings(machine: Machine): string[];
  /** Folders that the host may have given this plugin for its data. */
  dataDirs?(machine: Machine, name: string, copies: InstalledCopy[]): string[];
  /** Settings that turn every hook off. */
  switchedOff?(machine: Machine): Obstacle[];
  /** Whether the user trusts the project. Absent where that cannot be told, or not without opening credentials. */
  trustsProject?(machine: Machine): boolean;
  /** What else decides whether these copies run, that cannot be examined. Each completes "Not examined: …". */
  unseen?(machine: Machine, copies: InstalledCopy[]): string[];
  /** Paths that the host itself adds to a copy. */
  bookkeeping?: RegExp;
}

/** The hooks that lack the user's approval. */
export type Trust = (
  machine: Machine,
  /** `wiresProject`: the project's own settings hold generated hooks. */
  subject: { copies: InstalledCopy[]; wiresProject: boolean },
  /** Resolves to undefined where the host cannot be started. */
  withHost: <T>(use: (host: ScratchHost) => Promise<T>) => Promise<T | undefined>,
) => Promise<(Obstacle & { certain: boolean })[]>;
