import { posix as path } from 'node:path';
import { asList } from '../../adapter/installs/records.ts';
import { installFromClone } from '../../adapter/rollout/by-hand.ts';
import { replaceItems, withKey } from '../../adapter/rollout/settings.ts';
import type { Offer, OfferedPlugin, Rollout } from '../../adapter/rollout/types.ts';
import { asObject, asText, isObject } from '../../model/json.ts';

const FOLDER = '.pi';
/** pi takes any other URL for a local path: it wants two names in the path, and `git` as the user of the short SSH form. */
const FETCHABLE = /^(\w+:\/\/[^/]+\/|git@[^:]+:)[^/]+\/[^/]/;

export const rollout: Rollout = {
  file: `${FOLDER}/settings.json`,
  namesOutput: true,

  enabledIn: (settings, offer) => asList(settings.packages).flatMap((entry) => pluginOf(entry, offer) ?? []),

  write(settings, offer) {
    const packages = asList(settings.packages);
    const wanted = loadable(offer).map((plugin) => {
      const source = sourceOf(plugin, offer);
      // The user may have narrowed what the package loads.
      const old = packages.find((entry) => pluginOf(entry, offer) === plugin.name);
      return isObject(old) ? { ...old, source } : source;
    });
    // The same plugin's branch under an earlier URL would load first, and hide this one.
    const hasMoved = (source: string) => loadable(offer).some(({ branch }) => branch && source.endsWith(`@${branch}`));
    const isOurs = (entry: unknown) =>
      Boolean(pluginOf(entry, offer)) || isBranchOf(offer, sourceIn(entry)) || hasMoved(sourceIn(entry));
    return withKey(settings, 'packages', replaceItems(packages, isOurs, wanted));
  },

  steps(_settings, offer) {
    const loaded = loadable(offer);
    const others = offer.plugins.filter((plugin) => !loaded.includes(plugin));
    if (offer.url && others.some(({ branch }) => !branch))
      return [installFromClone('pi', offer.url, others, (dir) => ['pi', 'install', dir])];
    const trust =
      'Start `pi` in this folder, and trust it. Until then `pi -p` needs --approve, or silently runs no hook.';
    const why = loaded.length ? 'pi takes only one branch of a repository' : 'pi cannot fetch a URL of this form';
    return [
      ...(loaded.length ? [{ text: trust }] : []),
      ...others.map(({ name, branch }) => ({
        text: `${why}, so ${name} is not on. In a folder of your own, install it from a clone, and keep that:`,
        commands: [
          ['git', 'clone', '--branch', String(branch), String(offer.url), name],
          ['pi', 'install', `./${name}`],
        ],
      })),
    ];
  },
};

/** pi fetches only a repository's root, and tells git packages apart by their URL alone. */
function loadable({ url, plugins }: Offer): OfferedPlugin[] {
  if (!url) return plugins;
  return FETCHABLE.test(url) ? plugins.filter(({ branch }) => branch).slice(0, 1) : [];
}

const sourceOf = ({ dir, branch }: OfferedPlugin, { url }: Offer) => (url ? `git:${url}@${branch}` : `../${dir}`);
const sourceIn = (entry: unknown) => asText(entry) ?? asText(asObject(entry).source) ?? '';
const isBranchOf = ({ url }: Offer, source: string) => url !== undefined && source.startsWith(`git:${url}@`);

function pluginOf(entry: unknown, offer: Offer): string | undefined {
  const source = sourceIn(entry);
  if (isBranchOf(offer, source)) return offer.plugins.find((plugin) => sourceOf(plugin, offer) === source)?.name;
  return offer.pluginIn(path.join(FOLDER, source));
}
