import path from 'node:path';
import fs from 'fs-extra';
import { error, HookwrightError } from '../model/diagnostic.ts';
import type { JsonObject } from '../model/hook.ts';
import { isObject, prettyJson } from '../model/json.ts';
import { editJson, parseJsonObject } from '../output/json-edit.ts';
import { readText } from '../source/text.ts';

export const PACKAGE_FILE = 'package.json';
const COMMANDS = ['generate', 'check', 'test', 'verify'];
const PLACEHOLDER = 'echo "Error: no test specified" && exit 1';

export interface Scripts {
  current: JsonObject;
  /** The file's new text, if it changes. */
  text?: string;
  /** By command, the script that runs it. A command is absent if both of its names are taken. */
  names: Record<string, string>;
  notes: string[];
}

/** Gives each command a script. One that the user wrote stays, and ours goes beside it as `hooks:<command>`. */
export function planScripts(dir: string): Scripts {
  const file = path.join(dir, PACKAGE_FILE);
  const exists = fs.existsSync(file);
  const current = exists ? parseJsonObject(readText(file, PACKAGE_FILE, 16 << 20), PACKAGE_FILE) : { private: true };
  const before = (current as JsonObject).scripts ?? {};
  if (!isObject(before))
    throw new HookwrightError([
      error('bad-value', '"scripts" is not an object.', 'Correct it.', { file: PACKAGE_FILE }),
    ]);

  const scripts = { ...before };
  const names: Record<string, string> = {};
  const notes: string[] = [];
  for (const command of COMMANDS) {
    const line = `hookwright ${command}`;
    const choices = [command, `hooks:${command}`];
    const name =
      choices.find((each) => String(before[each]).includes(line)) ??
      choices.find((each) => before[each] === undefined || before[each] === PLACEHOLDER);
    if (!name) continue;
    names[command] = name;
    if (String(before[name]).includes(line)) continue;
    scripts[name] = line;
    if (before[name]) notes.push(`npm's placeholder for "${name}" now runs \`${line}\`.`);
    else if (name !== command) notes.push(`Your "${command}" script stays as it is; "${name}" runs \`${line}\`.`);
  }

  const [was, now] = [current, { ...current, scripts }].map((value) => JSON.parse(JSON.stringify(value)));
  // With its own BOM and line endings.
  const [, bom = '', old = ''] = /^(\uFEFF?)(.*)$/s.exec(exists ? fs.readFileSync(file, 'utf8') : '') ?? [];
  const text = old.trim() ? editJson(old, was, now) : prettyJson(now);
  return { current, text: text === old ? undefined : bom + text, names, notes };
}
