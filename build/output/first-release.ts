// The lock of hookwright 0.1.0 does not record its entries in settings files and marketplaces. To find a hand edit in
// them, this file knows what that release wrote. The lines below are history, and must not follow today's launchers.

import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { parse } from 'jsonc-parser';
import type { JsonObject } from '../model/hook.ts';
import { asObject, asText } from '../model/json.ts';
import { psQuote, shQuote } from '../util/quote.ts';
import type { Lock } from './lock.ts';

/** Their values came from the registry as it was then, so any value may be either ours or an edit. */
const FROM_REGISTRY = new Set(['matcher', 'timeout', 'timeoutSec', 'statusMessage']);

export interface Judgement {
  /** The first release cannot have written the entry. */
  isEdited: boolean;
  /** The part of the entry that may be an edit, for the user to judge. */
  doubt?: string;
}

/** Judges an entry that a build is about to replace. `planned` are the entries that the source gives the file now. */
export function judgeOldEntry(entry: JsonObject, planned: JsonObject[], versions: Set<unknown>): Judgement {
  if ('item' in entry) return judgeHook(entry, planned);
  const { plugin, ...field } = entry;
  // An entry counts as ours only while its source names a folder of ours.
  if ('source' in field || versions.has(field.version)) return { isEdited: false };
  return { isEdited: false, doubt: `${plugin ?? 'header'} ${JSON.stringify(field)}` };
}

/** The plugins' versions, from the hook lists that these locks name. */
export function builtVersions(projectDir: string, locks: Lock[]): Set<unknown> {
  const files = locks.flatMap(({ hashes }) => [...hashes.keys()]);
  const lists = files
    .filter((file) => file.endsWith('/hookwright/index.json'))
    .map((file) => path.join(projectDir, file))
    .filter((file) => fs.existsSync(file))
    .map((file) => parse(fs.readFileSync(file, 'utf8')));
  return new Set(lists.flatMap((list) => asObject(list).version ?? []));
}

function judgeHook(entry: JsonObject, planned: JsonObject[]): Judgement {
  // A host with no shell hooks lists the path of an extension.
  if (typeof entry.item === 'string') return { isEdited: !entry.item.endsWith('/hookwright/extension.mjs') };
  const fields = fieldsOf(entry);
  const event = path.posix.basename(String(entry.at));
  const [closest] = possibleFields(asText(fields.bash ?? fields.command) ?? '', event)
    .map((expected) => differingKeys(expected, fields))
    .sort((a, b) => a.length - b.length);
  if (!closest) return { isEdited: true };
  // The registry's `native` can add or replace any field, and then it still does.
  const isNative = (key: string) =>
    key in fields &&
    planned.some((each) => each.at === entry.at && isDeepStrictEqual(fieldsOf(each)[key], fields[key]));
  return {
    isEdited: closest.some((key) => !FROM_REGISTRY.has(key) && !isNative(key)),
    doubt: `${event} ${JSON.stringify(Object.fromEntries(closest.map((key) => [key, fields[key]])))}`,
  };
}

const fieldsOf = ({ group, item }: JsonObject): JsonObject => ({ ...asObject(group), ...asObject(item) });

const differingKeys = (one: JsonObject, other: JsonObject): string[] =>
  Object.keys({ ...one, ...other }).filter((key) => !isDeepStrictEqual(one[key], other[key]));

/** The fixed fields of each entry that the first release could have written for the folder and key in this line. */
function possibleFields(line: string, event: string): JsonObject[] {
  const [, quotedDir, key] = /"'(\/.*?)' hw_entry=([^\s;]+);/.exec(line) ?? [];
  if (!quotedDir || !key || key.split(/[.-]/)[0] !== event) return [];
  const dir = quotedDir.replaceAll("'\\''", "'");
  const missing = `The ${path.posix.basename(dir)} plugin is missing files, so its hooks did not run. Reinstall it.`;
  const warnings = [{ systemMessage: missing }, { type: 'progress', message: missing }].map((each) =>
    JSON.stringify(each),
  );
  return [...warnings, undefined].flatMap((warning) => {
    const otherwise = warning ? `printf '%s\\n' ${shQuote(warning)}` : `echo ${shQuote(missing)} >&2`;
    const posix = (project: string) =>
      `trap 'exit 0' EXIT; hw_root="${project}"${shQuote(dir)} hw_entry=${key}; if [ -r "$hw_root/hookwright/run.sh" ]; then . "$hw_root/hookwright/run.sh"; else ${otherwise}; fi`;
    const windows = (project: string) =>
      `$hwRoot = ${project} + ${psQuote(dir)}; $hwEntry = '${key}'; try { Invoke-Expression (Get-Content -Raw -LiteralPath "$hwRoot/hookwright/run.ps1" -ErrorAction Stop) } catch { ${warning ? psQuote(warning) : ''} }; exit 0`;
    return hostForms(dir, key, posix, windows).map((fields) => ({ type: 'command', ...fields }));
  });
}

/** Makes a command line from an expression for the project's folder. */
type Line = (project: string) => string;

/** The forms of Claude, Copilot, Gemini, and Codex with and without its context limit. */
function hostForms(dir: string, key: string, posix: Line, windows: Line): JsonObject[] {
  const eitherShell = (sh: string, powerShell: string) =>
    `echo \`# <#\` >/dev/null; ${sh}; exit # #> >$null; ${powerShell}`;
  const searchUp = windows(
    `$($d = "$PWD"; while ($d -and -not (Select-String -Quiet -SimpleMatch ${psQuote(dir)} -LiteralPath "$d/.codex/hooks.json" -ErrorAction Ignore)) { $d = Split-Path $d }; "$d")`,
  );
  const searching = {
    command: posix(
      `$(until command -p grep -qsF ${shQuote(dir)} .codex/hooks.json || [ . -ef .. ]; do cd -P .. || break; done; pwd)`,
    ),
    commandWindows: `powershell -NoProfile -NonInteractive -EncodedCommand ${Buffer.from(searchUp, 'utf16le').toString('base64')}`,
  };
  return [
    {
      command: eitherShell(
        `[ -z "$COPILOT_PROJECT_DIR" ] || exit 0; ${posix('$CLAUDE_PROJECT_DIR')}`,
        `if ($env:COPILOT_PROJECT_DIR) { exit 0 }; ${windows('$env:CLAUDE_PROJECT_DIR')}`,
      ),
    },
    { bash: posix('$COPILOT_PROJECT_DIR'), powershell: windows('$env:COPILOT_PROJECT_DIR'), cwd: '.' },
    { name: `${dir.slice(1)}/${key}`, command: eitherShell(posix('$(pwd)'), windows('(Get-Location).Path')) },
    searching,
    { ...searching, additionalContextLimit: 0 },
  ];
}
