import type { Diagnostic } from '../model/diagnostic.ts';
import type { JsonObject } from '../model/hook.ts';

/** The fixed order. Hosts run a local plugin in place, so nothing is named before it exists. Removals come last. */
export const STEPS = ['libs', 'hooks', 'components', 'manifests', 'marketplaces'] as const;
export type BuildStep = (typeof STEPS)[number];

export interface PlannedFile {
  /** Relative to the project, with forward slashes. */
  path: string;
  content: Buffer;
  executable: boolean;
  step: BuildStep;
  /** The absolute path of the file that it mirrors. */
  source?: string;
}

export interface SharedContext {
  force: boolean;
  /** Whether this folder holds a plugin that we build, or built before. */
  owns(dir: string): boolean;
  /** Whether this build or an earlier one gives the file exactly this entry. */
  wrote(entry: JsonObject): boolean;
  diagnostics: Diagnostic[];
}

/** A JSON file that the user edits too. */
export interface SharedFile {
  path: string;
  /** Whether the plan has entries for it. If not, a file that cannot be read is none of our business. */
  wanted: boolean;
  /** The file with our entries up to date, and all else as it is. Undefined for no file. */
  update(current: JsonObject | undefined, context: SharedContext): JsonObject | undefined;
  /** The file in the pieces that `update` keeps or replaces whole. The lock records ours, to tell a hand edit. */
  entries(value: JsonObject): JsonObject[];
}

/** A pure function of the source. */
export interface Plan {
  out: string;
  /** Earlier output folders, to clear away. */
  formerOuts: string[];
  /** In the order to write them. */
  files: PlannedFile[];
  shared: SharedFile[];
  /** The settings files that the registry names in place of a host's own. */
  settings: string[];
  /** Takes our entries out of a settings file that the registry named before. */
  unwire(path: string): SharedFile;
  /** The folder of each built plugin. Everything in one is ours. */
  roots: string[];
  /** Under `branches`, the files and folders of the output that git is told to ignore. Otherwise empty. */
  uncommitted: string[];
}
