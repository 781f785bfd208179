import { CLAUDE_LIKE_SETTINGS, marketplaceRollout } from '../../adapter/rollout/marketplaces.ts';
import { withKey } from '../../adapter/rollout/settings.ts';
import type { Rollout } from '../../adapter/rollout/types.ts';
import { asObject } from '../../model/json.ts';

/** Without it, a headless session loads the marketplace in the background, and runs none of its hooks. */
const WAIT_FOR_PLUGINS = 'CLAUDE_CODE_SYNC_PLUGIN_INSTALL';

const marketplace = marketplaceRollout(CLAUDE_LIKE_SETTINGS);

export const rollout: Rollout = {
  ...marketplace,
  file: '.claude/settings.json',

  write(settings, offer) {
    const next = marketplace.write(settings, offer);
    const env = asObject(next.env);
    if (offer.plugins.length) return withKey(next, 'env', { ...env, [WAIT_FOR_PLUGINS]: env[WAIT_FOR_PLUGINS] ?? '1' });
    const lostLastMarketplace = next !== settings && !next[CLAUDE_LIKE_SETTINGS.marketplaces];
    return lostLastMarketplace ? withKey(next, 'env', withKey(env, WAIT_FOR_PLUGINS, undefined)) : next;
  },

  steps(_settings, { url, plugins, marketplace }) {
    const trust = { text: 'Start `claude` in this folder, and trust it.' };
    if (!url) return [trust];
    const commands = plugins.map(({ name }) => [
      'claude',
      'plugin',
      'install',
      `${name}@${marketplace}`,
      '--scope',
      'project',
    ]);
    return [trust, { text: 'That fetches only the marketplace. Install the plugins, in this folder:', commands }];
  },
};
