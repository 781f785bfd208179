import fs from 'node:fs';
import path from 'node:path';
import fg from 'fast-glob';
import { HOST_NAMES, hostsNamed } from '../../hosts/index.ts';
import { type Diagnostic, warning } from '../../model/diagnostic.ts';
import type { JsonObject } from '../../model/hook.ts';
import type { NewFile } from '../../output/user-files.ts';
import type { SharedFile } from '../../plan/types.ts';
import { openCheckout } from '../../source/files/checkout.ts';
import { gitignoreRules } from '../../source/files/ignored.ts';
import { isLeftOut, isLikelySecret } from '../../source/files/left-out.ts';
import { isInside, relativePath } from '../../util/paths.ts';
import type { ImportedHook } from '../hooks/hook.ts';
import type { ImportedMetadata } from '../metadata.ts';
import { BY_PRODUCTS, type FileSelection } from './select.ts';
import { foldersAbove } from './used.ts';

export interface Layout {
  /** The registry's `root`, `files`, `include` and `exclude`. */
  keys: JsonObject;
  copies: NewFile[];
}

/** Files that are in the project already stay where they are. Others are copied beside the registry, into `home`. */
export async function layOut(
  source: string,
  { files, unwanted, listed, tops, trimmed, borrowed }: FileSelection & Pick<ImportedMetadata, 'borrowed'>,
  home: string,
  projectDir: string,
): Promise<Layout> {
  const inPlace = isInside(projectDir, source);
  const isClash = (file: string) => /^registry\.ya?ml$/.test(file);
  const root = inPlace ? source : path.join(projectDir, home, [...files].some(isClash) ? 'plugin' : '');
  const checkout = await openCheckout(projectDir);
  const ignored = checkout.ignoredAmong([...files].map((file) => path.join(root, file)));
  const isIgnored = gitignoreRules(projectDir);
  const ignoredFolders = new Map<string, boolean>();
  const isHidden = (folder: string) => {
    if (!ignoredFolders.has(folder))
      ignoredFolders.set(folder, path.basename(folder) === 'node_modules' || isIgnored(path.join(root, folder), true));
    return ignoredFolders.get(folder);
  };

  const include = new Set<string>();
  for (const file of files) {
    const isTracked = checkout.tracked.has(path.join(root, file));
    const hidden = isTracked ? undefined : foldersAbove(file).find(isHidden);
    // In place, a folder may hold more than was chosen.
    const whole = hidden && (!inPlace || /(^|\/)(node_modules|dist|build)$/.test(hidden));
    if (hidden || isLeftOut(file) || ignored.has(path.join(root, file)) || (!isTracked && isLikelySecret(file)))
      include.add(whole ? hidden : file);
  }
  const globs = (paths: Iterable<string>, more: string[] = []) => {
    const list = [...more, ...[...paths].sort().map(literalGlob)];
    return list.length ? list : undefined;
  };
  const byProducts = trimmed.map((folder) => `${literalGlob(folder)}/**/*.{${BY_PRODUCTS}}`);
  const own = [...(inPlace ? [] : files)].map((file) => [file, path.join(source, file)] as const);
  const copies = [...own, ...borrowed].map(([file, from]) => ({
    path: relativePath(projectDir, path.join(root, file)),
    content: fs.readFileSync(from),
    executable: (fs.statSync(from).mode & 0o100) !== 0,
  }));
  return {
    keys: {
      root: relativePath(path.join(projectDir, home), root) || undefined,
      files: listed && (globs([...listed, ...borrowed.keys()]) ?? []),
      include: globs(include),
      exclude: inPlace
        ? globs(unwanted, [...(tops ? [`!(${tops.map(literalGlob).join('|')})`] : []), ...byProducts])
        : undefined,
    },
    copies,
  };
}

/**
 * A .gitignore for `dir` that takes back the project's rules for these files in it, which must be committed. A rule such
 * as `dist/` would otherwise catch a plugin's own dist/ in its copies.
 */
export function unignore(projectDir: string, dir: string, files: { path: string }[]): NewFile[] {
  const isIgnored = gitignoreRules(projectDir);
  const rules = new Set<string>();
  for (const file of files
    .map((each) => path.posix.relative(dir, each.path))
    .filter((each) => !each.startsWith('../'))) {
    const part = [...foldersAbove(file), file].find((each) =>
      isIgnored(path.join(projectDir, dir, each), each !== file),
    );
    if (!part) continue;
    // One rule serves every host's copy, even that of a host that is added later.
    const [top = '', ...rest] = literalGlob(part).split('/');
    const pattern = [rest.length && HOST_NAMES.includes(top) ? '*' : top, ...rest].join('/');
    rules.add(`!/${pattern}\n`);
    if (part !== file) rules.add(`!/${pattern}/**\n`);
  }
  const content = `# The plugins need these, although the project ignores their names.\n${[...rules].join('')}`;
  return rules.size ? [{ path: `${dir}/.gitignore`, content }] : [];
}

/** A marketplace or settings file in a folder that git ignores, which no .gitignore inside that folder could take back. */
export function findIgnoredListings(projectDir: string, shared: SharedFile[]): Diagnostic[] {
  const isIgnored = gitignoreRules(projectDir);
  return shared
    .filter(({ wanted, path: file }) => wanted && !fs.existsSync(path.join(projectDir, file)))
    .filter(({ path: file }) => isIgnored(path.join(projectDir, file), false))
    .map(({ path: file }) =>
      warning(
        'not-shipped',
        'Hosts need this file, which `generate` will write, but git ignores it.',
        'Change the rule in .gitignore.',
        { file },
      ),
    );
}

/** A repository that ignores a host's folder shares no settings for that host, so its own hooks stay off there. */
export function skipIgnoredSettings(hooks: ImportedHook[], hosts: string[], projectDir: string): void {
  const isIgnored = gitignoreRules(projectDir);
  for (const { name, emit } of hostsNamed(hosts)) {
    const file = emit.project && path.join(projectDir, emit.project.path);
    // One that exists may be tracked in spite of the rule.
    if (!file || fs.existsSync(file) || !isIgnored(file, false)) continue;
    const why = `Git ignores ${relativePath(projectDir, file)}, which would run it.`;
    for (const hook of hooks.filter(({ keys, skip }) => keys.scope === 'project' && !skip[name])) {
      hook.skip[name] = why;
      hook.repairs.push(`not on ${name}: ${why}`);
    }
  }
}

/** The first of the usual names that the project neither has nor ignores, since the output is committed. */
export function outFor(projectDir: string): string | undefined {
  const isIgnored = gitignoreRules(projectDir);
  const isFree = (name: string) =>
    !fs.existsSync(path.join(projectDir, name)) && !isIgnored(path.join(projectDir, name), true);
  if (isFree('dist')) return undefined;
  return ['dist-plugins', 'built-plugins'].find(isFree) ?? 'hookwright-plugins';
}

/** The registry reads a backslash as a slash, so a glob's own characters are matched by `?` instead of escaped. */
const literalGlob = (file: string): string =>
  fg.posix.escapePath(file) === file && !/\p{Cc}/u.test(file) ? file : file.replace(/[^\w ./-]/gu, '?');
