// For hosts whose project settings name a marketplace, and turn on its plugins as `plugin@marketplace`.
import type { JsonObject } from '../../model/hook.ts';
import { asObject, asText } from '../../model/json.ts';
import { splitId } from '../installs/marketplaces.ts';
import { withKey } from './settings.ts';
import type { Offer, Rollout } from './types.ts';

/** The place of a marketplace that is in the repository itself. */
const HERE = '.';

export interface MarketplaceSettings {
  /** The key that holds the marketplaces by name. */
  marketplaces: string;
  /** The key that holds the plugins by id. */
  plugins: string;
  /** The entry for the marketplace at this URL, or with none for the repository's own. Undefined if it needs no entry. */
  marketplaceAt(url?: string): JsonObject | undefined;
  /** The URL or folder that an entry names. */
  placeOf(entry: JsonObject): string | undefined;
  isOn(plugin: unknown): boolean;
  turnOn(plugin: unknown): unknown;
}

export const CLAUDE_LIKE_SETTINGS: MarketplaceSettings = {
  marketplaces: 'extraKnownMarketplaces',
  plugins: 'enabledPlugins',
  marketplaceAt: (url) => ({ source: url ? { source: 'git', url } : { source: 'directory', path: HERE } }),
  placeOf(entry) {
    const { source, repo, url, path } = asObject(entry.source);
    return source === 'github' ? `https://github.com/${repo}` : asText(url ?? path);
  },
  isOn: Boolean,
  turnOn: (plugin) => plugin || true,
};

export function marketplaceRollout(format: MarketplaceSettings): Pick<Rollout, 'enabledIn' | 'write' | 'rivalIn'> {
  const enabledIn = (settings: JsonObject, offer: Offer) =>
    Object.entries(asObject(settings[format.plugins])).flatMap(([id, plugin]) => {
      const { name, marketplace } = splitId(id);
      return marketplace === offer.marketplace && format.isOn(plugin) ? name : [];
    });

  function rivalIn(settings: JsonObject, { marketplace, url = HERE }: Offer): string | undefined {
    const known = asObject(settings[format.marketplaces]);
    if (!Object.hasOwn(known, marketplace)) return undefined;
    const place = format.placeOf(asObject(known[marketplace])) ?? 'another source';
    return withoutEnding(place) === withoutEnding(url) ? undefined : place;
  }

  function write(settings: JsonObject, offer: Offer): JsonObject {
    const idOf = (name: string) => `${name}@${offer.marketplace}`;
    const wanted = offer.plugins.map(({ name }) => idOf(name));
    const unwanted = enabledIn(settings, offer)
      .map(idOf)
      .filter((id) => !wanted.includes(id));
    if (!wanted.length && !unwanted.length) return settings;

    const plugins = { ...asObject(settings[format.plugins]) };
    for (const id of wanted) plugins[id] = format.turnOn(plugins[id]);
    for (const id of unwanted) delete plugins[id];

    const known = asObject(settings[format.marketplaces]);
    // An entry that is right stays whole, as the user may have pinned it to a ref.
    const isRight = Object.hasOwn(known, offer.marketplace) && !rivalIn(settings, offer);
    const entry = isRight ? known[offer.marketplace] : format.marketplaceAt(offer.url);
    const marketplaces = withKey(known, offer.marketplace, wanted.length ? entry : undefined);
    return withKey(withKey(settings, format.marketplaces, marketplaces), format.plugins, plugins);
  }

  return { enabledIn, rivalIn, write };
}

const withoutEnding = (place: string) => place.replace(/(\.git)?\/?$/, '');
