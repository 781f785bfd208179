import type { InstalledCopy, Installs, Machine } from '../adapter/installs/types.ts';
import type { Host } from '../adapter/types.ts';
import type { Diagnostic } from '../model/diagnostic.ts';
import type { Built } from '../plan/plugin.ts';
import type { Build } from '../project/build.ts';
import type { Tree } from './compare.ts';

export interface DoctorFinding extends Diagnostic {
  host?: string;
}

export interface ExaminedCopy extends InstalledCopy {
  tree: Tree;
  /** What the source builds under its name, if it is this project's. */
  built?: Built;
}

/** All that is known of one host, for each check to look at. */
export interface Examination {
  host: Host;
  installs: Installs;
  machine: Machine;
  /** Absent outside a project, and where its source has errors. */
  build?: Build;
  /** What the source builds for this host: shipped plugins, and the project's own copies. */
  built: Built[];
  /** Those that hookwright built, or that have the name of one of the project's plugins. */
  copies: ExaminedCopy[];
  /** Those that are on and have no folder, so that it is not known who built them, or what they hold. */
  absent: InstalledCopy[];
}
