import type { SourceFormat } from '../../adapter/source-format.ts';
import type { Position } from '../../model/diagnostic.ts';
import type { JsonObject } from '../../model/hook.ts';
import type { JsonFile } from './json-file.ts';

/** One plugin to import. */
export interface Origin {
  /** A real path. For a project's hooks, the folder that holds their file. */
  root: string;
  /**
   * How much of `root` is the plugin's. All of a `folder` is. A `repository` holds much else, and a `shared` one other
   * plugins too. The rest of a `settings` folder is the user's own.
   */
  extent: 'folder' | 'repository' | 'shared' | 'settings';
  /** The host that the main manifest was written for. */
  format: SourceFormat;
  manifest: JsonObject;
  /** False for hooks that were never a plugin, and so never had a version. */
  isPlugin: boolean;
  /** Where to report what concerns the whole plugin. */
  at: Position;
  hookMaps: HookMap[];
  twins: Twin[];
}

/** The same plugin, kept by hand for another host. */
export interface Twin {
  format: SourceFormat;
  /** The plugin's own root, or the folder of a whole copy. */
  root: string;
  file: JsonFile;
}

/** Where a hook's paths start. */
export interface Place {
  root: string;
  /** The hook is a project's, so its paths start from the project and not from a plugin. */
  inProject: boolean;
}

/** A map of events, at `key` in its file. */
export interface HookMap extends Place {
  file: JsonFile;
  key: (string | number)[];
  events: unknown;
  /** The hosts that load it. Each event is read as the first of them that has it would. */
  readers: SourceFormat[];
  /** For hooks that the plugin's users did not always get: the repository's own, or those of a skill or agent. */
  owner?: 'repository' | 'page';
  /** The main plugin loads without it, so its faults are only warnings. */
  isExtra?: true;
}
