import { marketplaceRollout } from '../../adapter/rollout/marketplaces.ts';
import type { Rollout } from '../../adapter/rollout/types.ts';
import { asObject, asText } from '../../model/json.ts';

export const rollout: Rollout = {
  ...marketplaceRollout({
    marketplaces: 'marketplaces',
    plugins: 'plugins',
    // Codex finds a repository's own marketplace by itself. A relative folder here would fail below the root.
    marketplaceAt: (url) => (url ? { source_type: 'git', source: url } : undefined),
    placeOf: ({ source }) => asText(source),
    isOn: (plugin) => asObject(plugin).enabled !== false,
    turnOn: (plugin) => ({ ...asObject(plugin), enabled: true }),
  }),
  file: '.codex/config.toml',
  steps: (_settings, { url }) => [
    {
      text: url
        ? 'Start `codex` in this folder, and trust it. Codex fetches the plugins as it starts.'
        : 'Start `codex` in this folder, trust it, and open /plugins, which copies the plugins in. Open it again after each new version.',
    },
    { text: 'Start it again, and approve the hooks when it asks. It asks anew after each change to a plugin.' },
  ],
};
