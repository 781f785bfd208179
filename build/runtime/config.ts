import fs from 'node:fs';
import path from 'node:path';
import type { JsonObject } from '../model/hook.ts';
import { isObject, mergeDeep } from '../model/json.ts';
import { xdgDir } from './folders.ts';

const STRING = /"(?:[^"\\\n]|\\.)*"/.source;
const COMMENT = new RegExp(`(${STRING})|//.*|/\\*[^]*?\\*/`, 'g');
const TRAILING_COMMA = new RegExp(`(${STRING})|,(?=\\s*[}\\]])`, 'g');

/** The registry's defaults under the user's file, which may have a BOM, comments and trailing commas. */
export function loadConfig(plugin: string, defaults: JsonObject): JsonObject {
  const file = path.join(xdgDir('XDG_CONFIG_HOME', '.config'), plugin, 'config.json');
  if (!fs.existsSync(file)) return defaults;
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(fs.readFileSync(file));
    const user: unknown = JSON.parse(text.replace(COMMENT, '$1').replace(TRAILING_COMMA, '$1').trim() || '{}');
    if (!isObject(user)) throw new Error('it must hold one object');
    return mergeDeep(defaults, user);
  } catch (cause) {
    throw new Error(`${file} is not a JSON object in UTF-8: ${(cause as Error).message}`);
  }
}
