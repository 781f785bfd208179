import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { foldersIn, readJson } from '../../adapter/installs/records.ts';
import type { InstalledCopy, Installs, Machine } from '../../adapter/installs/types.ts';
import { asText } from '../../model/json.ts';
import { LOCAL_PLUGINS, MANIFEST, PLUGIN_CACHE } from './config.ts';

/** Cursor writes this once it has unpacked a version. */
const COMPLETE = '.cache-complete';

export const installs: Installs = {
  copies: (machine) => [...localCopies(machine), ...cachedCopies(machine)],
  // Cursor refuses a link that leads out of this folder.
  install({ name, dir }) {
    const local = path.join(os.homedir(), LOCAL_PLUGINS);
    return [
      ['mkdir', '-p', local],
      ['cp', '-R', dir, path.join(local, name)],
    ];
  },
  settings: ({ home, project }) => [home, project].map((dir) => path.join(dir, '.cursor/hooks.json')),
  unseen: (_machine, copies) =>
    copies.some(({ remote }) => remote) ? ['which plugins are turned on, as the Cursor account holds that'] : [],
  bookkeeping: /^\.cache-complete$/,
};

function localCopies(machine: Machine): InstalledCopy[] {
  const local = path.join(machine.home, LOCAL_PLUGINS);
  return foldersIn(local, machine).map((folder) => {
    const dir = path.join(local, folder);
    return {
      name: nameIn(dir, machine) ?? folder,
      id: folder,
      dir,
      how: 'cached',
      enabled: true,
      update: `Replace ${dir} with a copy of the built plugin, and restart Cursor.`,
      enable: 'Restart Cursor.',
      remove: `Delete ${dir}.`,
    };
  });
}

function cachedCopies(machine: Machine): InstalledCopy[] {
  const cache = path.join(machine.home, PLUGIN_CACHE);
  const inCursor = (verb: string) => `${verb} it in Cursor's settings, under Plugins.`;
  return foldersIn(cache, machine).flatMap((marketplace) =>
    foldersIn(path.join(cache, marketplace), machine).flatMap((folder): InstalledCopy[] => {
      const dir = lastUnpacked(path.join(cache, marketplace, folder), machine);
      if (!dir) return [];
      const name = nameIn(dir, machine) ?? folder;
      const steps = { update: inCursor('Update'), enable: inCursor('Enable'), remove: inCursor('Uninstall') };
      return [{ name, id: `${marketplace}/${name}`, dir, how: 'cached', remote: true, enabled: true, ...steps }];
    }),
  );
}

/** A version's folder is named after a commit, so only its age tells which is the latest. */
function lastUnpacked(versions: string, machine: Machine): string | undefined {
  const timeOf = (dir: string) => fs.statSync(path.join(dir, COMPLETE), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return foldersIn(versions, machine)
    .map((version) => path.join(versions, version))
    .filter(timeOf)
    .sort((a, b) => timeOf(b) - timeOf(a))[0];
}

const nameIn = (dir: string, machine: Machine) => asText(readJson(path.join(dir, MANIFEST), machine).name);
