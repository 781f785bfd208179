import path from 'node:path';
import { HookwrightError } from '../model/diagnostic.ts';
import type { JsonObject } from '../model/hook.ts';
import { asObject, asText } from '../model/json.ts';
import { locateProject } from '../source/locate.ts';
import { readYaml } from '../source/yaml.ts';

/** What a registry gives to `ctx`. With none named or found, the current folder and no settings. */
export function registryDefaults(file = currentRegistry()): { root: string; config: JsonObject } {
  if (!file) return { root: process.cwd(), config: {} };
  const { root, config } = asObject(readYaml(file, file).value);
  return { root: path.resolve(path.dirname(file), asText(root) ?? '.'), config: asObject(config) };
}

function currentRegistry(): string | undefined {
  try {
    return locateProject('.').registryFile;
  } catch (cause) {
    if (cause instanceof HookwrightError && cause.diagnostics[0]?.code === 'no-registry') return undefined;
    throw cause;
  }
}
