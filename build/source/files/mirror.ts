import { hosts as allHosts } from '../../hosts/index.ts';
import { error, warning } from '../../model/diagnostic.ts';
import type { Plugin, SourceFile } from '../../model/plugin.ts';
import { memoize } from '../../util/memoize.ts';
import { byPath, isException, isInside, relativePath } from '../../util/paths.ts';
import { cleanGlob, exceptionsIn, type Matcher, matcherFor } from './globs.ts';
import { gitignoreRules } from './ignored.ts';
import { type ListingPlugin, scanListed } from './listed.ts';
import { type ScanContext, type ScannedFile, scanDefault, scanIncluded } from './scan.ts';
import { shippedBytes } from './shipped-bytes.ts';

const MAX_FILE_BYTES = 100 * 1024 * 1024;
const MANIFEST_PATHS = new Set(Object.values(allHosts).flatMap(({ spec }) => spec.manifestPaths));

/** A list for every host, or lists by host with `all` for every host. */
export type Globs = string[] | Record<string, string[] | undefined>;

type Source = ListingPlugin & Pick<Plugin, 'hosts'> & { include?: Globs; exclude?: Globs };

/** Reads the files that a plugin ships: its own, and its libs' under `lib/<name>/`. */
export function mirrorFiles(source: Source, context: ScanContext): Pick<Plugin, 'files' | 'included'> {
  const { root, libs, hosts, hooks, exclude } = source;
  // Hosts mostly have the same list, and then each file is matched once.
  const excluderOf = memoize((list: string) => memoize(excluderFor(JSON.parse(list))));
  const excluders = hosts.map((host) => excluderOf(JSON.stringify(globsFor(exclude, host))));
  const excludedEverywhere = (file: string) => excluders.every((excluded) => excluded(file));
  const found = new Map<string, ScannedFile & { hosts: readonly string[] }>();
  const add = (file: ScannedFile, forHosts: readonly string[]) => {
    const earlier = found.get(file.path);
    if (earlier && earlier.absolute !== file.absolute) {
      const message = `This file and ${relativePath(context.projectDir, earlier.absolute)} would both be ${file.path}.`;
      context.diagnostics.push(
        error('path-clash', message, 'Rename the lib, or remove one.', {
          file: relativePath(context.projectDir, file.absolute),
        }),
      );
    }
    found.set(file.path, { hosts: earlier ? [...new Set([...earlier.hosts, ...forHosts])] : forHosts, ...file });
  };

  const own = context.listed
    ? scanListed(source, context.listed, excludedEverywhere, context)
    : scanDefault(root, excludedEverywhere, context);
  for (const file of own) add(file, hosts);
  for (const [name, dir] of Object.entries(libs)) {
    const inPlugin = (file: string) => `lib/${name}/${file}`;
    // A lib outside the project may be in another repository, with rules of its own.
    const rules = isInside(context.projectDir, dir) ? context : { ...context, isIgnored: gitignoreRules(dir) };
    for (const file of scanDefault(dir, (each) => excludedEverywhere(inPlugin(each)), rules))
      add({ ...file, path: inPlugin(file.path) }, hosts);
  }
  const included = new Set<string>();
  for (const [file, host] of includedFiles(source, context)) {
    add(file, [host]);
    included.add(file.absolute);
  }

  const { tree, tracked } = context.checkout;
  tree.preload?.([...found.values()].map(({ absolute }) => absolute));
  const accepted: (ScannedFile & Pick<SourceFile, 'executable' | 'hosts'>)[] = [];
  for (const { path, absolute, hosts: named } of found.values()) {
    const kept = exclude ? hosts.filter((host, index) => named.includes(host) && !excluders[index]?.(path)) : named;
    if (!kept.length) continue;
    const refuse = (code: string, message: string, fix: string) =>
      context.diagnostics.push(error(code, message, fix, { file: relativePath(context.projectDir, absolute) }));
    const stats = tree.stat(absolute);
    if (MANIFEST_PATHS.has(path.toLowerCase())) {
      refuse(
        'source-manifest',
        `A host would read ${path} as a manifest, and could silently run no hooks.`,
        'Remove it, or add it to `exclude`.',
      );
    } else if (stats.size > MAX_FILE_BYTES) {
      refuse('too-large', `The file is over the limit of ${MAX_FILE_BYTES >> 20} MB.`, 'Add it to `exclude`.');
    } else if (/[\p{Cc}\\]/u.test(path)) {
      refuse('bad-value', 'The name holds a control character or a backslash.', 'Rename the file.');
    } else {
      // Windows has no exec bit, but git remembers it.
      const executable = process.platform === 'win32' ? tracked.get(absolute) === true : stats.executable;
      accepted.push({ path, absolute, executable, hosts: kept });
    }
  }
  const scripts = new Set(hooks.flatMap(({ action }) => (action.kind === 'script' ? action.file : [])));
  const contents = shippedBytes(accepted, scripts, context.checkout);
  const files = accepted.map(({ path, absolute, executable, hosts: kept }, index) => ({
    path,
    executable,
    hosts: kept,
    source: absolute,
    content: contents[index] as Buffer,
  }));
  return { files: files.sort(byPath), included };
}

const globsFor = (globs: Globs = [], host: string): string[] =>
  (Array.isArray(globs) ? globs : [...(globs.all ?? []), ...(globs[host] ?? [])]).map(cleanGlob);

function excluderFor(globs: string[]): Matcher {
  const exceptions = exceptionsIn(globs);
  const excluded = matcherFor(globs.filter((glob) => !isException(glob)));
  const excepted = matcherFor(exceptions);
  return (file) => excluded(file) && !excepted(file) && !exceptions.some((glob) => glob.startsWith(`${file}/`));
}

/** What `include` names for each host. A glob that several hosts share is looked up once. */
function includedFiles({ root, hosts, include, at }: Source, context: ScanContext): [ScannedFile, host: string][] {
  const found = new Map<string, ScannedFile[]>();
  return hosts.flatMap((host) => {
    const globs = globsFor(include, host);
    return globs
      .filter((glob) => !isException(glob))
      .flatMap((glob) => {
        const withExceptions = [glob, ...globs.filter(isException)];
        const key = withExceptions.join('\n');
        const files = found.get(key) ?? scanIncluded(root, withExceptions, context);
        if (!files.length && !found.has(key)) {
          const fix = "Correct or remove it. A glob starts at the plugin's root, and `**/` matches any depth.";
          const index = Array.isArray(include) ? [globs.indexOf(glob)] : [];
          context.diagnostics.push(
            warning('no-match', `"${glob}" in \`include\` brings no file.`, fix, at('include', ...index)),
          );
        }
        found.set(key, files);
        return files.map((file): [ScannedFile, string] => [file, host]);
      });
  });
}
