import fs from 'node:fs';
import path from 'node:path';
import type { PathRule, RuleContext } from '../../model/rule.ts';
import { homeDir } from '../../util/builtins.ts';
import { isFolder, openDisk, pathsBelow } from '../disk.ts';
import { removedWhole } from '../paths.ts';
import { IGNORES_CASE, resolvePath } from '../spelling.ts';
import type { GuardInput, PathAccess } from '../types.ts';

/** Whether the rule names one of a call's paths, and what the call does to it. */
export function matchesPath(rule: PathRule, all: PathAccess[], input: GuardInput, context: RuleContext): boolean {
  const regex = new RegExp(rule.regex, IGNORES_CASE ? 'si' : 's');
  const named = all.filter(({ access }) => (access === 'read') === (rule.access === 'read'));
  const bases = named.length ? basesOf(rule, input, context) : [];
  const isGuarded = (file: string) =>
    bases.some((base) => {
      const relative = below(base, file);
      return relative !== undefined && regex.test(relative);
    });
  if (named.some((each) => isGuarded(each.path))) return true;

  // Deleting or moving a folder takes away all that it holds, although the call names none of that.
  if (!named.some((each) => each.access === 'delete' && isFolder(each.path))) return false;
  const disk = openDisk();
  for (const folder of removedWhole(input)) {
    for (const file of pathsBelow(disk, folder)) if (isGuarded(file)) return true;
  }
  return false;
}

/** Each folder also by its real path. A relative rule holds in the project too, so that a `cd` does not lift it. */
function basesOf({ base }: PathRule, { cwd }: GuardInput, { projectDir, launchDir }: RuleContext): string[] {
  if (base === 'root') return [''];
  const folders = { home: [homeDir()], project: [projectDir], cwd: [cwd || launchDir, launchDir, projectDir] }[base];
  const realPath = (folder: string) => (fs.existsSync(folder) ? fs.realpathSync.native(folder) : folder);
  return [
    ...new Set(
      [...new Set(folders.map((folder) => resolvePath(folder)))].flatMap((folder) => [folder, realPath(folder)]),
    ),
  ];
}

/** A file's path from a folder that holds it. From the root, `C:\Users` is `c/Users`, as in Claude's rules. */
function below(base: string, file: string): string | undefined {
  // `path.relative` ignores case on Windows, but not on macOS.
  const folded = (text: string) => (IGNORES_CASE ? text.toLowerCase() : text);
  const relative = base ? path.relative(folded(base), folded(file)) : file.replace(/^([A-Za-z]):|^[\\/]+/, '$1');
  const parts = relative.split(path.sep);
  return parts[0] === '..' || path.isAbsolute(relative) ? undefined : parts.join('/');
}
