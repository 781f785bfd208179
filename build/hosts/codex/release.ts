import type { Packaging } from '../packaging.ts';

// Its approval covers a hash of the plugin's whole folder, the version included.
export const packaging: Packaging = {
  afterUpdate: 'Codex users must approve the hooks again after this update. Until they do, the hooks do not run.',
};
