import { asList } from '../../adapter/installs/records.ts';
import { installFromClone } from '../../adapter/rollout/by-hand.ts';
import { replaceItems, withHeader, withKey } from '../../adapter/rollout/settings.ts';
import type { Offer, OfferedPlugin, Rollout } from '../../adapter/rollout/types.ts';
import { installCommand, specIn } from './installs.ts';

/** OpenCode adds this to a config that lacks it, which would leave each clone with a change. */
export const CONFIG_HEADER = { $schema: 'https://opencode.ai/config.json' };

export const rollout: Rollout = {
  // A `.opencode` folder would make OpenCode run an npm install there at its first start.
  file: 'opencode.json',
  namesOutput: true,

  enabledIn: (settings, offer) => asList(settings.plugin).flatMap((entry) => pluginOf(entry, offer) ?? []),

  write(settings, offer) {
    const isOurs = (entry: unknown) => Boolean(pluginOf(entry, offer)) || isBranchOf(offer, specIn(entry));
    const wanted = loadable(offer).map((plugin) => specOf(plugin, offer));
    const written = withKey(settings, 'plugin', replaceItems(asList(settings.plugin), isOurs, wanted));
    return withHeader(settings, written, CONFIG_HEADER);
  },

  steps(_settings, offer) {
    const others = offer.plugins.filter((plugin) => !loadable(offer).includes(plugin));
    // OpenCode records a relative path as it is typed, and then looks for it beside its config.
    const where = "OpenCode's config folder, ~/.config/opencode";
    return offer.url && others.length ? [installFromClone('OpenCode', offer.url, others, installCommand, where)] : [];
  },
};

/** OpenCode fetches with npm, which takes only a repository's root. */
const loadable = ({ url, plugins }: Offer) => plugins.filter(({ branch }) => !url || branch);

const specOf = ({ name, dir, branch }: OfferedPlugin, { url }: Offer) =>
  url ? `${name}@${forNpm(url)}#${branch}` : `./${dir}`;

/** npm takes git's `host:path` form only as a URL. */
const forNpm = (url: string) => `git+${/^\w+:\/\//.test(url) ? url : `ssh://${url.replace(':', '/')}`}`;

const isBranchOf = ({ url }: Offer, spec: string) => url !== undefined && spec.includes(`@${forNpm(url)}#`);

function pluginOf(entry: unknown, offer: Offer): string | undefined {
  const spec = specIn(entry);
  if (isBranchOf(offer, spec)) return offer.plugins.find((plugin) => specOf(plugin, offer) === spec)?.name;
  return spec.startsWith('.') ? offer.pluginIn(spec) : undefined;
}
