/** Something that `check` finds wrong. */
export interface Problem {
  /** Relative to the project. */
  path: string;
  /** `version`: the plugin changed and its version did not. */
  state: 'stale' | 'edited' | 'missing' | 'stray' | 'ignored' | 'version';
  detail: string;
  /** From what is on disk to what should be, cut short. */
  diff?: string;
  /** The command that sets it right. */
  fix: string;
}
