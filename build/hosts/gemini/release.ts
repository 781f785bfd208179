import type { Packaging } from '../packaging.ts';

// It takes an asset with any other name only if that is the release's sole asset.
export const packaging: Packaging = {
  aliases: (plugin) => ['darwin', 'linux', 'win32'].map((platform) => `${platform}.${plugin}.zip`),
};
