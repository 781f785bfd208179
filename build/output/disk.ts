import fs from 'node:fs';
import path from 'node:path';
import { type Diagnostic, error } from '../model/diagnostic.ts';
import { isInside } from '../util/paths.ts';

export type Kind = 'file' | 'folder' | 'link';

/** The folder of a build's mutex and of the file that it is writing. It exists only while one runs, or after one was killed. */
export const workDir = (out: string): string => `${out}/.hookwright-busy`;

/** What is in the output, by path, down through each of `roots`. Links are listed and never followed. */
export function listOutput(projectDir: string, out: string, roots: Iterable<string>): Map<string, Kind> {
  const wanted = new Set<string>();
  const whole = new Set(roots);
  for (const root of whole)
    for (let dir = root; dir !== out && dir !== '.'; dir = path.posix.dirname(dir)) wanted.add(dir);
  const found = new Map<string, Kind>();
  const visit = (dir: string, inRoot: boolean) => {
    for (const entry of fs.readdirSync(`${projectDir}/${dir}`, { withFileTypes: true })) {
      const file = `${dir}/${entry.name}`;
      found.set(file, kindOf(entry));
      if (entry.isDirectory() && (inRoot || wanted.has(file))) visit(file, inRoot || whole.has(file));
    }
  };
  if (fs.existsSync(path.join(projectDir, out))) visit(out, false);
  return found;
}

/** What is at each of these paths outside the output folder. */
export function listOthers(projectDir: string, files: string[]): [string, Kind][] {
  return files.flatMap((file): [string, Kind][] => {
    const absolute = path.join(projectDir, file);
    const isInReach = fs.existsSync(path.dirname(absolute)) && !findEscape(projectDir, path.dirname(file)).length;
    const entry = isInReach && fs.lstatSync(absolute, { throwIfNoEntry: false });
    return entry ? [[file, kindOf(entry)]] : [];
  });
}

const kindOf = (entry: fs.Dirent | fs.Stats): Kind =>
  entry.isDirectory() ? 'folder' : entry.isFile() ? 'file' : 'link';

/** The built plugin's folder that a path in the output lies in. */
export function rootOf(out: string, file: string): string | undefined {
  if (!file.startsWith(`${out}/`)) return undefined;
  const root = /^(project\/)?[^/]+\/[^/]+(?=\/)/.exec(file.slice(out.length + 1))?.[0];
  return root && `${out}/${root}`;
}

/** Git commits a link and not what is behind it, so the output would be missing where the lock and the hosts look. */
export function findLinkedOutput(projectDir: string, out: string): Diagnostic[] {
  const names = out.split('/');
  for (let depth = 1; depth <= names.length; depth++) {
    const file = names.slice(0, depth).join('/');
    const stat = fs.lstatSync(path.join(projectDir, file), { throwIfNoEntry: false });
    if (stat?.isSymbolicLink()) {
      const fix = 'Replace the link with a real folder, or set `out` in the registry to the folder that it leads to.';
      return [error('linked-output', 'The output cannot be behind a symlink.', fix, { file })];
    }
    if (!stat?.isDirectory()) break;
  }
  return [];
}

/** A link in a clone must not lead a write out of the project. */
export function findEscape(projectDir: string, file: string): Diagnostic[] {
  let existing = path.join(projectDir, file);
  while (!fs.existsSync(existing)) existing = path.dirname(existing);
  if (isInside(projectDir, fs.realpathSync.native(existing))) return [];
  const message = 'A symlink leads this output out of the project.';
  return [error('outside-project', message, 'Replace the link with a real file or folder.', { file })];
}
