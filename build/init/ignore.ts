import path from 'node:path';
import fs from 'fs-extra';
import { RELEASE_DIR } from '../output/archive.ts';
import { gitignoreRules } from '../source/files/ignored.ts';
import { git } from '../util/git.ts';

export const IGNORE_FILE = '.gitignore';

/** Those of these paths that git would leave out, now or after `git init`. A folder's ends in a slash. */
export async function ignoredAmong(dir: string, files: string[]): Promise<string[]> {
  if (await git(dir, ['rev-parse', '--git-dir'])) {
    const listed = await git(dir, ['check-ignore', '--no-index', '--stdin', '-z'], files.join('\0'));
    return listed?.split('\0').filter(Boolean) ?? [];
  }
  const isIgnored = gitignoreRules(dir);
  return files.filter((file) => isIgnored(path.resolve(dir, file), file.endsWith('/')));
}

/** Rules that let these files be committed, and no other file of the user's. All of `out` is the generator's. */
export async function unignoreRules(dir: string, files: string[], out: string): Promise<string[]> {
  const ignored = await ignoredAmong(dir, files);
  const others = ignored.filter((file) => !file.startsWith(`${out}/`));
  const parentsOf = (file: string) => [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index + 1));
  // Git does not look into a folder that it ignores.
  const closed = await ignoredAmong(dir, [...new Set(others.flatMap(parentsOf))].sort());
  return [
    ...(others.length < ignored.length ? [`!/${out}/`, `!/${out}/**`] : []),
    ...closed.flatMap((folder) => [`!/${folder}`, `/${folder}*`]),
    ...others.map((file) => `!/${file}`),
  ];
}

/** Rules that keep `pack`'s archives out of git. A folder that holds files of the user's stays in sight. */
export async function archiveRules(dir: string): Promise<string[]> {
  const archives = ['*.zip', '*.tgz', 'SHA256SUMS'].map((name) => `${RELEASE_DIR}/${name}`);
  if ((await ignoredAmong(dir, archives)).length === archives.length) return [];
  const isInUse = fs.existsSync(path.join(dir, RELEASE_DIR));
  return (isInUse ? archives : [`${RELEASE_DIR}/`]).map((pattern) => `/${pattern}`);
}

/** The text of .gitignore with these lines after its own. */
export function withRules(dir: string, lines: string[]): Buffer {
  const file = path.join(dir, IGNORE_FILE);
  const old = fs.existsSync(file) ? fs.readFileSync(file) : Buffer.alloc(0);
  const eol = old.includes('\r\n') ? '\r\n' : '\n';
  const gap = old.length ? eol.repeat(old.at(-1) === 10 ? 1 : 2) : '';
  return Buffer.concat([old, Buffer.from(gap + lines.join(eol) + eol)]);
}
