import { REFERENCE_MANIFEST } from '../../adapter/components.ts';
import { HOOKS_PATH } from '../../adapter/manifest.ts';
import type { SourceFormat } from '../../adapter/source-format.ts';
import host from './host.ts';

export const format: SourceFormat = {
  host,
  manifests: [REFERENCE_MANIFEST],
  hookFiles: [HOOKS_PATH],
  addsDeclaredHooks: true,
  project: { folder: '.claude', files: ['settings.json'] },
  variables: {},
};
