import fs from 'node:fs';
import path from 'node:path';
import type { JsonObject } from '../../model/hook.ts';
import { isObject, mergeDeep, parseLooseJson } from '../../model/json.ts';
import { homeDir } from '../../util/builtins.ts';
import { xdgDir } from '../../util/user-folders.ts';
import { isInProject } from '../store/project.ts';

/** Where the user's settings are. A cloned repository must not steer a guard, so a folder inside it is passed over. */
export function userConfigFile(plugin: string, launchDir: string): string | undefined {
  const home = [xdgDir('XDG_CONFIG_HOME', '.config'), path.join(homeDir(), '.config')].find(
    (dir) => !isInProject(dir, launchDir),
  );
  return home && path.join(home, plugin, 'config.json');
}

/** The registry's defaults under the user's file, which may have a BOM, comments and trailing commas. */
export function loadConfig(plugin: string, defaults: JsonObject, launchDir: string): JsonObject {
  const file = userConfigFile(plugin, launchDir);
  if (!file || !fs.existsSync(file)) return defaults;
  try {
    const user = parseLooseJson(fs.readFileSync(file));
    if (!isObject(user)) throw new Error('it must hold one object');
    return mergeDeep(defaults, user);
  } catch (cause) {
    throw new Error(`${file} is not a JSON object in UTF-8: ${(cause as Error).message}`);
  }
}
