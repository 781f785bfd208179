import type { BuildStep } from '../plan/types.ts';

/**
 * stale: ours, and out of date. edited: ours, but changed by hand. foreign: not ours, and in the way.
 * obsolete: ours, and no longer planned. stray: not ours, inside a built plugin.
 */
export type State = 'missing' | 'stale' | 'edited' | 'foreign' | 'obsolete' | 'stray';

/** One file that is not as the plan has it. */
export interface FileChange {
  path: string;
  state: State;
  /** Absent for a removal. */
  step?: BuildStep;
  /** Absent for a large file, as well as for a missing one. */
  before?: Buffer;
  beforeHash?: string;
  /** Absent to remove the file. */
  after?: Buffer;
  executable?: boolean;
  /** For a file that the user edits too. */
  shared?: {
    /** The fingerprints of the entries that the change replaces or drops. */
    replaced: string[];
    /** There is no lock to tell whether they were edited by hand. */
    unverified: boolean;
    /** Values in them that the lock of hookwright 0.1.0 cannot tell from hand edits. */
    doubts: string[];
  };
  /** It is in the way of a planned file, so it is removed before the writes instead of after them. */
  blocking?: boolean;
}
