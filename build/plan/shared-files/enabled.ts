// The entries that `hookwright enable` puts in a host's project settings, as far as a build concerns them.
import { isDeepStrictEqual } from 'node:util';
import type { Offer } from '../../adapter/rollout/types.ts';
import type { Host } from '../../adapter/types.ts';
import { pluginDir } from '../../model/plugin.ts';
import { branchOf } from '../../source/branches.ts';
import type { LoadedProject } from '../../source/load.ts';
import { cleanPath } from '../../util/paths.ts';
import type { Built } from '../plugin.ts';
import type { SharedFile } from '../types.ts';

/** The plugins that this project builds for a host. */
export function offerOf(host: Host, project: LoadedProject, built: Built[]): Offer {
  const shipped = built.filter((each) => each.host === host && each.copy === 'plugin');
  return {
    marketplace: project.marketplace,
    url: project.branches?.url,
    plugins: shipped.map(({ plugin, dir, files }) => ({
      name: plugin,
      dir,
      branch: project.branches && branchOf(host.name, plugin),
      files: new Map(files.map(({ path, content }) => [path.slice(dir.length + 1), content])),
    })),
    pluginIn(dir) {
      const name = cleanPath(dir).split('/').at(-1) ?? '';
      const outs = [project.out, ...project.formerOuts];
      return outs.some((out) => pluginDir(out, host.name, name) === cleanPath(dir)) ? name : undefined;
    },
  };
}

/**
 * Makes a build keep the enabled plugins' entries in this file up to date, where they name files of the output.
 * Otherwise a new hook would silently not run. Which plugins are on is the file's to say.
 */
export function followEnabled(file: SharedFile, host: Host, project: LoadedProject, built: Built[]): SharedFile {
  const { rollout } = host;
  if (!rollout?.namesOutput || rollout.file !== file.path) return file;
  let made: Offer | undefined;
  const offer = () => (made ??= offerOf(host, project, built));
  return {
    ...file,
    // The lock depends on the source alone, so it cannot record these entries.
    entries: (value) => file.entries(rollout.write(value, { ...offer(), plugins: [] })),
    update(current, context) {
      const settings = file.update(current, context);
      const names = settings ? rollout.enabledIn(settings, { ...offer(), url: undefined }) : [];
      if (!settings || !names.length) return settings;
      const plugins = offer().plugins.filter(({ name }) => names.includes(name));
      const next = rollout.write(settings, { ...offer(), plugins });
      if (isDeepStrictEqual(next, settings)) return settings;
      return Object.keys(next).length ? next : undefined;
    },
  };
}
