// What only the disk can say of a path: the files that a glob matches, and where links lead.
import fs from 'node:fs';
import path from 'node:path';
import { absolutePath } from './scope.ts';
import { IGNORES_CASE, resolvePath, withUsualRoot } from './spelling.ts';

/** What one call of `paths` has learnt, so that it asks nothing twice. */
export interface Disk {
  /** By path, where it leads and whether anything is there. */
  targets: Map<string, Target>;
  listings: Map<string, string[]>;
  /** By folder, its names in lower case, or undefined if it cannot be listed. */
  indexes: Map<string, Set<string> | undefined>;
  lookUps: number;
  /** How many more names globs may be tried against. */
  namesLeft: number;
}

interface Target {
  path: string;
  exists: boolean;
}

const MAX_NAMES = 50_000;
/** Their files are not the user's own, and often have names that rules protect, such as `cacert.pem`. */
const TOOL_FOLDERS = ['node_modules', '.venv', 'venv', '.git'];
const MANY_LOOK_UPS = 1000;
/** Linux's limits. The system refuses a longer path, or a longer chain of links. */
const MAX_PATH_LENGTH = 4096;
const MAX_LINKS = 40;

export const openDisk = (): Disk => ({
  targets: new Map(),
  listings: new Map(),
  indexes: new Map(),
  lookUps: 0,
  namesLeft: MAX_NAMES,
});

/**
 * Where an absolute path leads, through every link on the way. Unlike `fs.realpath`, it also answers for a file that
 * does not exist yet, and for a link to one.
 */
export const followLinks = (disk: Disk, file: string): string =>
  file.length > MAX_PATH_LENGTH ? resolvePath(file) : targetOf(disk, file, 0).path;

function targetOf(disk: Disk, file: string, links: number): Target {
  const parent = path.dirname(file);
  if (parent === file) return { path: resolvePath(file), exists: !isNetworkPath(file) };
  const folder = disk.targets.get(parent) ?? targetOf(disk, parent, links);
  disk.targets.set(parent, folder);
  const name = path.basename(file);
  const here = absolutePath(folder.path, name);
  if (name !== '..' && !(folder.exists && mayHold(disk, folder.path, name))) return { path: here, exists: false };
  try {
    const stats = fs.lstatSync(here, { throwIfNoEntry: false });
    if (!stats) return { path: here, exists: false };
    if (!stats.isSymbolicLink()) return { path: IGNORES_CASE ? asOnDisk(here) : here, exists: true };
    if (links >= MAX_LINKS) return { path: here, exists: true };
    return targetOf(disk, joinAsWritten(folder.path, fs.readlinkSync(here)), links + 1);
  } catch {
    // What we may not look at, or what lies below a file, leads nowhere else.
    return { path: here, exists: false };
  }
}

/** With the file's own name, where it was named in another case or by a short name such as `SECRET~1`. */
const asOnDisk = (file: string): string => path.join(path.dirname(file), path.basename(fs.realpathSync.native(file)));

/** Windows would sign in to a server just to look at `\\server\share`, before anyone has allowed the call. */
const isNetworkPath = (file: string): boolean => path.sep === '\\' && /^[\\/]{2}/.test(file);

/** Once a line has named very many files, it is quicker to list a folder than to ask for each of them. */
function mayHold(disk: Disk, folder: string, name: string): boolean {
  // Some file systems ignore case, and spell other characters in more ways than one.
  if (++disk.lookUps < MANY_LOOK_UPS || !/^\w[\w.-]*$/.test(name)) return true;
  if (!disk.indexes.has(folder)) {
    const names = listFolder(folder);
    disk.indexes.set(folder, names && new Set(names.map((each) => each.toLowerCase())));
  }
  return disk.indexes.get(folder)?.has(name.toLowerCase()) ?? true;
}

function listFolder(folder: string): string[] | undefined {
  try {
    return isNetworkPath(folder) ? undefined : fs.readdirSync(folder);
  } catch {
    return undefined;
  }
}

/** It keeps each `..`, which after a link means the parent of the link's target. */
export const joinAsWritten = (folder: string, name: string): string =>
  path.isAbsolute(name) ? name : folder + path.sep + name;

export function isFolder(file: string): boolean {
  try {
    return !isNetworkPath(file) && fs.statSync(file, { throwIfNoEntry: false })?.isDirectory() === true;
  } catch {
    return false;
  }
}

/** The files that a shell's glob matches. As in bash by default, `**` is `*`, and neither matches a leading dot. */
export function matchGlob(disk: Disk, cwd: string, written: string): string[] {
  if (written.length > MAX_PATH_LENGTH) return [];
  const glob = withUsualRoot(written);
  const folded = (text: string) => (IGNORES_CASE ? text.toLowerCase() : text);
  const { root } = path.parse(glob);
  let matches = [root || cwd];
  for (const segment of glob.slice(root.length).split('/').filter(Boolean)) {
    const isDots = segment === '.' || segment === '..';
    const tokens = folded(segment).match(/\\.|\[[!^]?\]?[^\]]{0,99}\]|./gs) ?? [];
    const isMatch = (name: string) => (name[0] !== '.' || segment[0] === '.') && matchesName(tokens, folded(name));
    matches = matches.flatMap((folder) =>
      (isDots ? [segment] : namesIn(disk, folder).filter(isMatch)).map((name) => joinAsWritten(folder, name)),
    );
  }
  return matches;
}

/** Each path below a folder, nearest first. It enters no link, as deleting one leaves its target alone. */
export function* pathsBelow(disk: Disk, top: string): Generator<string> {
  const folders = [top];
  // The loop also reaches the folders that it adds.
  for (const folder of folders) {
    if (TOOL_FOLDERS.includes(path.basename(folder)) || !isRealFolder(folder)) continue;
    for (const name of namesIn(disk, folder)) {
      const file = path.join(folder, name);
      yield file;
      folders.push(file);
    }
  }
}

const isRealFolder = (file: string): boolean => isFolder(file) && !fs.lstatSync(file).isSymbolicLink();

function namesIn(disk: Disk, folder: string): string[] {
  if (disk.namesLeft <= 0) return [];
  let names = disk.listings.get(folder);
  if (!names) {
    names = listFolder(folder) ?? [];
    disk.listings.set(folder, names);
    // Opening a folder takes about as long as trying this many names.
    disk.namesLeft -= 10;
  }
  disk.namesLeft -= names.length;
  return names;
}

/** Glob libraries build a regular expression, which takes exponential time on `*a*a*a*…`. This only retries the last `*`. */
function matchesName(tokens: string[], name: string): boolean {
  let token = 0;
  let star: { token: number; at: number } | undefined;
  for (let at = 0; at < name.length; ) {
    if (tokens[token] === '*') star = { token: ++token, at };
    else if (matchesCharacter(tokens[token], name[at] ?? '')) {
      token++;
      at++;
    } else if (star) {
      token = star.token;
      at = ++star.at;
    } else return false;
  }
  while (tokens[token] === '*') token++;
  return token === tokens.length;
}

function matchesCharacter(token: string | undefined, character: string): boolean {
  if (!token) return false;
  if (token.length < 3) return token === '?' || token.at(-1) === character;
  const isNegated = token[1] === '!' || token[1] === '^';
  const ranges = token.slice(isNegated ? 2 : 1, -1).match(/.-.|./gs) ?? [];
  return ranges.some((range) => (range[0] ?? '') <= character && character <= (range.at(-1) ?? '')) !== isNegated;
}
