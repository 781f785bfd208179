import { CLAUDE_LIKE_SETTINGS, marketplaceRollout } from '../../adapter/rollout/marketplaces.ts';
import type { Rollout } from '../../adapter/rollout/types.ts';

export const rollout: Rollout = {
  ...marketplaceRollout(CLAUDE_LIKE_SETTINGS),
  file: '.github/copilot/settings.json',
  steps: (_settings, { url }) => [
    { text: 'Start `copilot` in this folder, and trust it for future sessions too.' },
    {
      text: url
        ? 'Start it again: the first session only fetches the plugins.'
        : 'If you had installed one of these plugins from git, Copilot then deletes that copy. Install it again for your other folders.',
    },
  ],
};
