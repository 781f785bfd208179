import { withKey } from '../../adapter/rollout/settings.ts';
import type { Offer, OfferedPlugin, Rollout } from '../../adapter/rollout/types.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asObject, asText } from '../../model/json.ts';
import { LOCAL_PLUGINS } from './config.ts';

/** Cursor passes over an entry with a URL of any other form. */
const FETCHABLE = /^(https:\/\/[^@?#]+|git@[\w.-]+:[\w.~/-]+)$/;

export const rollout: Rollout = {
  file: '.cursor/settings.json',
  enabledIn,

  rivalIn: (settings, offer) =>
    ourEntries(settings, offer)
      .map(([, { gitUrl }]) => asText(gitUrl))
      .find((url) => url !== undefined && url !== offer.url),

  write(settings, offer) {
    const plugins = { ...asObject(settings.plugins) };
    for (const name of enabledIn(settings, offer))
      if (!offer.plugins.some((plugin) => plugin.name === name)) delete plugins[keyOf(name, offer)];
    for (const plugin of offer.plugins) {
      const key = keyOf(plugin.name, offer);
      // The user may have pinned a ref, which holds for as long as the repository is the same.
      const { gitUrl, gitRef, gitPath, ...rest } = asObject(plugins[key]);
      const pinned = gitRef !== undefined && gitUrl === offer.url && { gitRef };
      plugins[key] = { ...rest, enabled: true, ...sourceOf(plugin, offer), ...pinned };
    }
    return withKey(settings, 'plugins', plugins);
  },

  steps(_settings, { url, marketplace }) {
    const text = isFetchable(url)
      ? 'Open this folder in Cursor, which fetches the plugins.'
      : `Have an administrator import ${url ?? 'this repository'} as the team marketplace "${marketplace}" in Cursor's dashboard. Or copy each built plugin into ~/${LOCAL_PLUGINS}/.`;
    return [{ text: `${text} This is unverified, as Cursor cannot be run without an account.` }];
  },
};

function enabledIn(settings: JsonObject, offer: Offer): string[] {
  return ourEntries(settings, offer).flatMap(([name, { enabled }]) => (enabled === true ? name : []));
}

/** The entries of this marketplace, by the plugin's name. */
function ourEntries(settings: JsonObject, offer: Offer): [string, JsonObject][] {
  const start = keyOf('', offer);
  return Object.entries(asObject(settings.plugins))
    .filter(([key]) => key.startsWith(start))
    .map(([key, entry]) => [key.slice(start.length), asObject(entry)]);
}

const keyOf = (name: string, { marketplace }: Offer) => `${marketplace}/${name}`;
const isFetchable = (url = '') => FETCHABLE.test(url);

/** With no repository to fetch, Cursor looks the key up among the team's marketplaces. */
function sourceOf({ dir, branch }: OfferedPlugin, { url }: Offer): JsonObject {
  if (!isFetchable(url)) return {};
  return branch ? { gitUrl: url, gitRef: branch } : { gitUrl: url, gitPath: dir };
}
