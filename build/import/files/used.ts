import fs from 'node:fs';
import path from 'node:path';
import fg from 'fast-glob';
import type { JsonObject } from '../../model/hook.ts';
import { CACHE, isLeftOut } from '../../source/files/left-out.ts';
import { type Code, readCode } from '../../source/lint/code.ts';
import { importsOf } from '../../source/lint/imports.ts';
import type { Start } from '../../source/lint/reach.ts';
import { memoize } from '../../util/memoize.ts';
import { isInside } from '../../util/paths.ts';
import { readJsonIfValid } from '../sources/json-file.ts';
import type { Origin } from '../sources/origin.ts';
import { PAGE_KINDS, pagePaths, pagesAt } from '../sources/pages.ts';

// What a plugin uses of a repository that holds much else. A file too many does less harm than one too few.

/** What hosts load from a plugin by its name alone, beside skills, agents and commands. */
export const LOADED = [
  'hooks',
  'bin',
  'output-styles',
  'monitors',
  'themes',
  'workflows',
  'policies',
  '.mcp.json',
  '.lsp.json',
  'settings.json',
];
/** A package or a build's output, which is only of use whole. */
export const BUILT_FOLDER = /^(.*?\/)?(node_modules|dist|build)(?=\/)/;
/** Notes that lie beside pages, and that no host gives to the model. */
const NOTES = /(^|\/)(README|CLAUDE|AGENTS|CHANGELOG|CONTRIBUTING)[\w.-]*$/;
const README_OR_LICENCE = /^(readme\.md|(licen[cs]e|notice|copying|third.party)[\w.-]*)$/i;
// Hosts install a plugin's dependencies from these.
const LOCK_FILES = ['package-lock.json', 'npm-shrinkwrap.json', 'bun.lock', 'bun.lockb'];
/** A folder up to this size ships whole as soon as one file in it is used. */
export const SMALL_FOLDER_BYTES = 2 * 1024 * 1024;

/** A longer line is minified code. */
const MAX_LINE_LENGTH = 400;
/** The ways for code to name its own folder or the plugin's. */
const OWN_LOCATION =
  /__dirname|__file__|import\.meta|\bdirname\b|BASH_SOURCE|plugin_?(?:root|dir)|extensionPath|\.\.(?=[/'"])/i;
/** The variable that a line sets, in JavaScript, Python or a shell. */
const ASSIGNED = /^\s*(?:(?:export|const|let|var|local|readonly)\s+)*(\w{3,})\s*=/;
const FROM_ROOT = /(?:PLUGIN_ROOT\}?\\?"?|extensionPath\}|@\.)\/([\w.@/-]*\w)/g;
const CONFIG_FILES = ['.mcp.json', '.lsp.json', 'settings.json', 'monitors/monitors.json'];

/** The files and folders that the plugin uses, none inside another. `starts` are its hooks and manifests. */
export function usedPaths(origin: Origin, starts: Start[]): string[] {
  const { root } = origin;
  const exists = (file: string) => isInside(root, path.join(root, file)) && fs.existsSync(path.join(root, file));
  const isFile = (file: string) => exists(file) && fs.statSync(path.join(root, file)).isFile();
  const text = (file: string) => fs.readFileSync(path.join(root, file), 'utf8');
  const paths = new Set([...pagePaths(origin), ...LOADED.filter(exists)]);
  const reached = new Set<string>();
  const mentioned: string[] = [];
  const use = (files: string[]) => {
    for (const file of files.filter((each) => each !== '.' && exists(each))) (isFile(file) ? reached : paths).add(file);
  };

  for (const start of starts)
    use('file' in start ? [start.file, ...rootedIn(start.args?.join(' ') ?? '')] : pathsInLine(start.line));
  for (const config of CONFIG_FILES.filter(isFile)) use(pathsInLine(text(config)));
  for (const page of pagesAt(root, pagePaths(origin))) {
    if (NOTES.test(page)) continue;
    use([...rootedIn(text(page)), ...namedFromPage(page, text(page))]);
    mentioned.push(...mentionedIn(text(page), exists));
    if (path.posix.basename(page) === 'SKILL.md') use(filesBelow(root, path.posix.dirname(page)));
  }
  use(['hooks', 'bin'].flatMap((folder) => (paths.has(folder) && !isFile(folder) ? filesBelow(root, folder) : [])));

  const filesIn = memoize((folder: string) => filesByName(root, folder));
  // The set grows while it is walked.
  for (const file of reached) {
    const content = file.includes('node_modules/') ? undefined : fs.readFileSync(path.join(root, file));
    const code = content && readCode(file, content);
    if (file.endsWith('.md')) use(rootedIn(String(content)));
    if (!code) continue;
    use(importsOf(code).flatMap(({ candidates }) => candidates.find(isFile) ?? []));
    use([...joinedPaths(code, exists), ...siblingsNamed(code, filesIn)]);
  }

  // Built code looks for its own sources only to tell a checkout from an install.
  if ([...reached].some((file) => BUILT_FOLDER.test(file))) paths.delete('src');
  const sizeOf = folderSizes(root);
  for (const file of reached) if (!isLeftOut(file)) paths.add(folderToShip(file, sizeOf));
  for (const file of [...companions(root), ...mentioned])
    if (exists(file) && !isLeftOut(file) && sizeOf(file) <= SMALL_FOLDER_BYTES) paths.add(file);
  const isCovered = (file: string) => foldersAbove(file).some((folder) => paths.has(folder));
  return [...paths].filter((file) => !isCovered(file)).sort();
}

/** `a` and `a/b`, for `a/b/c`. */
export const foldersAbove = (file: string): string[] =>
  [...file.matchAll(/\//g)].map(({ index }) => file.slice(0, index));

const filesBelow = (root: string, folder: string) =>
  fg
    .sync('**', {
      cwd: path.join(root, folder),
      dot: true,
      followSymbolicLinks: false,
      ignore: ['**/{node_modules,.git}/**'],
    })
    .map((file) => path.posix.join(folder, file))
    .filter((file) => !isLeftOut(file));

const captured = (text: string, pattern: RegExp) =>
  [...text.matchAll(pattern)].map(([, file = '']) => path.posix.normalize(file));

const rootedIn = (text: string): string[] => captured(text, FROM_ROOT);

/** A hook's line or a manifest is short and names little else, so any path in it counts. */
const pathsInLine = (line: string): string[] =>
  captured(line, /[/"']([\w.@-]+(?:\/[\w.@-]+)*)/g)
    .filter((file) => /[./]/.test(file))
    .concat(rootedIn(line));

/** A page may name a file with no root, or by the place that one host installs it to, as in `~/.host/NAME/templates/a.md`. */
function mentionedIn(text: string, exists: (file: string) => boolean): string[] {
  return (text.match(/(?<![\w.-])[\w-]+(?:\/[\w.-]*[\w-])+/g) ?? []).flatMap((written) => {
    const parts = written.split('/');
    const endings = parts.slice(1).map((_, index) => parts.slice(index).join('/'));
    // A bare folder, such as docs/plans, is far more often the user's.
    const isLikely = (file: string) => /^\w/.test(file) && (file !== written || path.posix.extname(file) !== '');
    // Another plugin's skill must not come along by a mere mention.
    const isPage = (file: string) => PAGE_KINDS.some((kind) => file.startsWith(`${kind}/`));
    return endings.find((file) => isLikely(file) && !isPage(file) && exists(file)) ?? [];
  });
}

/** What a page names from its own folder, as in `../../docs/guide.md`. */
const namedFromPage = (page: string, text: string): string[] =>
  captured(text, /(?<![\w./-])(\.\.\/[\w.@/-]*\w)/g).map((file) => path.posix.join(path.posix.dirname(page), file));

/** The paths that code puts together from its own place, as in `join(pluginRoot, 'templates', name)`. */
function joinedPaths({ text, path: file = '' }: Code, exists: (file: string) => boolean): string[] {
  const bases = [...foldersAbove(file).reverse(), '.'];
  const found: string[] = [];
  // A variable that holds the root, or the script's own folder, is as good as a word for the script's place.
  const variables = new Set<string>();
  for (const line of text.split(/[\n;]/).filter(({ length }) => length < MAX_LINE_LENGTH)) {
    const anchor = OWN_LOCATION.exec(line) ?? [...line.matchAll(/\w+/g)].find(([word]) => variables.has(word));
    if (!anchor) continue;
    const names = line.slice(anchor.index).match(/(?<=[/"'`])\.?[\w@][\w.@-]*/g) ?? [];
    const variable = names.length ? undefined : ASSIGNED.exec(line)?.[1];
    if (variable) variables.add(variable);
    const base = names[0] && bases.find((each) => exists(path.posix.join(each, String(names[0]))));
    if (!base) continue;
    const joined = names.map((_, index) => path.posix.join(base, ...names.slice(0, index + 1)));
    found.push(joined.findLast(exists) as string);
  }
  return found;
}

/** Code may name a neighbour in any way, even by a name that it completes later, as in `require('./' + name)`. */
function siblingsNamed({ text, path: file }: Code, filesIn: (folder: string) => Map<string, string[]>): string[] {
  if (!file) return [];
  const siblings = filesIn(path.posix.dirname(file));
  const quoted = new Set(text.match(/(?<=["'/])[\w.-]+(?=["'\s])/g));
  return [...quoted].flatMap((name) => siblings.get(name) ?? []);
}

/** A folder's files, each under its name with and without the extension. */
function filesByName(root: string, folder: string): Map<string, string[]> {
  const files = new Map<string, string[]>();
  for (const entry of fs.readdirSync(path.join(root, folder), { withFileTypes: true })) {
    for (const name of entry.isFile() ? [entry.name, path.parse(entry.name).name] : [])
      files.set(name, [...(files.get(name) ?? []), path.posix.join(folder, entry.name)]);
  }
  return files;
}

/** The largest small folder that holds a used file, or else the file alone. */
function folderToShip(file: string, sizeOf: (folder: string) => number): string {
  const built = BUILT_FOLDER.exec(file)?.[0];
  // A dot-folder is a tool's own, as .github is.
  const above = file.startsWith('.') ? [] : foldersAbove(file);
  // A folder of components is listed already, unless it holds other plugins' too.
  const folders = above.filter((folder) => !PAGE_KINDS.includes(folder));
  return folders.find((folder) => folder === built || sizeOf(folder) <= SMALL_FOLDER_BYTES) ?? file;
}

function folderSizes(root: string): (folder: string) => number {
  const sizes = new Map<string, number>();
  return (folder) => {
    if (!sizes.has(folder)) {
      const files = fs.statSync(path.join(root, folder)).isFile() ? [folder] : filesBelow(root, folder);
      sizes.set(
        folder,
        files.reduce((sum, file) => sum + fs.statSync(path.join(root, file)).size, 0),
      );
    }
    return sizes.get(folder) as number;
  };
}

/** The licence and README, what Node needs, and what the author already chose to publish. */
function companions(root: string): string[] {
  const { dependencies, files }: JsonObject = readJsonIfValid(path.join(root, 'package.json'), root)?.value ?? {};
  const published = (Array.isArray(files) ? files : []).map((each) =>
    path.posix.normalize(String(each)).replace(/\/$/, ''),
  );
  const forReaders = fs.readdirSync(root).filter((name) => README_OR_LICENCE.test(name));
  const usable = published.filter((file) => !file.startsWith('.') && !CACHE.test(file));
  return [...forReaders, 'package.json', ...(dependencies ? LOCK_FILES : []), ...usable];
}
