import type { JsonObject } from '../../model/hook.ts';
import type { Command } from '../installs/types.ts';

/** The plugins that one repository has for one host. */
export interface Offer {
  marketplace: string;
  /** The git repository to fetch them from. Absent: they are committed in the repository that turns them on. */
  url?: string;
  plugins: OfferedPlugin[];
  /** The plugin that this folder of the repository is built for, or was, whether or not it still exists. */
  pluginIn(dir: string): string | undefined;
}

export interface OfferedPlugin {
  name: string;
  /** Its built folder, relative to its project. Empty for another repository's branch. */
  dir: string;
  /** The branch whose root it is, where the output is not committed. */
  branch?: string;
  /** What it holds, by paths in `dir`. Empty for another repository's plugin. */
  files: Map<string, Buffer>;
}

/** Something that settings cannot do, so that each person must. */
export interface PersonalStep {
  text: string;
  /** The commands that do it, in order. */
  commands?: Command[];
}

/** How a repository's own settings turn plugins on for everyone who opens it. */
export interface Rollout {
  /** The settings file, in JSON or TOML. */
  file: string;
  /** Its entries name files of the output, so `generate` keeps them up to date. */
  namesOutput?: true;
  /** The names of the plugins from this repository that the settings turn on. */
  enabledIn(settings: JsonObject, offer: Offer): string[];
  /** The settings with these plugins on, and no others of their repository. Everything else stays as it is. */
  write(settings: JsonObject, offer: Offer): JsonObject;
  /** Where the settings have a marketplace of this name that is somewhere else: that place. */
  rivalIn?(settings: JsonObject, offer: Offer): string | undefined;
  /** What is left to do once the settings are as `write` made them. */
  steps(settings: JsonObject, offer: Offer): PersonalStep[];
}
