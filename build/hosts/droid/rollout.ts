import { CLAUDE_LIKE_SETTINGS, marketplaceRollout } from '../../adapter/rollout/marketplaces.ts';
import type { Rollout } from '../../adapter/rollout/types.ts';

export const rollout: Rollout = {
  ...marketplaceRollout({
    ...CLAUDE_LIKE_SETTINGS,
    marketplaceAt: (url) => ({ source: url ? { source: 'url', url } : { source: 'local', path: '.' } }),
  }),
  file: '.factory/settings.json',
  steps: (_settings, { marketplace }) => [
    {
      text: 'Start `droid` in this folder, and trust it. It installs the plugins in the background, so start it again before you rely on them. `droid exec PROMPT` installs nothing.',
    },
    {
      // Droid calls a marketplace that a person adds after its repository, and takes another name for another plugin.
      text: `If you have installed them yourself from a repository that is not called ${marketplace}, they would run twice. \`hookwright doctor\` then says which copy to remove.`,
    },
  ],
};
