import path from 'node:path';
import type { HookDef, Plugin } from '../../model/plugin.ts';
import { memoize } from '../../util/memoize.ts';
import { type Code, readCode } from './code.ts';
import { type Import, importsOf } from './imports.ts';

/** What a hook runs, and the files that it seems to use. */
export interface Reach {
  code: (Code & { imports: Import[] })[];
  files: Set<string>;
}

export interface ShippedReach extends Reach {
  hostsOf(file: string): readonly string[];
  /** A file's imports, but for those that ship to every host. */
  doubtfulImports(code: Reach['code'][number]): Import[];
}

/** A script's path, or a shell line. */
export type Start = { file: string; args?: string[] } | { line: string };

// A name after a slash or a quote: "$DIR/lib/util.sh", join(root, 'rules.json').
const MENTION = /[/"'][\w.@-]+(?:\/[\w.@-]+)*/g;
const CLEAN_NAME = /^[\w@-][\w.@-]*(?:\/[\w@-][\w.@-]*)*$/;

/** A file's code, and the names in it that may be files. */
interface Parsed {
  code: Reach['code'][number];
  mentions: string[];
}

// A build follows the same files when it picks what ships, when it lints, and for each server.
const parsedAs = memoize((content: Buffer) => memoize((file: string) => parse(readCode(file, content))), new WeakMap());

/** Follows imports, and file names in the text, through a plugin. Only what is reached is read, and only once. */
export function reachIn(read: (file: string) => Buffer | undefined): (starts: Start[]) => Reach {
  type Node = { code?: Reach['code'][number]; next: string[] };
  const exists = (file: string) => read(file) !== undefined;
  const named = (names: string[], dir: string) => {
    const files: string[] = [];
    for (const name of names) {
      // Nearly all names are clean, and there are many thousands.
      const isClean = CLEAN_NAME.test(name);
      const fromRoot = isClean ? name : path.posix.normalize(name);
      const beside = isClean && dir !== '.' ? `${dir}/${name}` : path.posix.join(dir, name);
      if (exists(beside)) files.push(beside);
      else if (exists(fromRoot)) files.push(fromRoot);
    }
    return files;
  };
  const nodeOf = (parsed: Parsed | undefined): Node => {
    if (!parsed) return { next: [] };
    const { code, mentions } = parsed;
    const loaded = code.imports.flatMap(({ candidates }) => candidates.find(exists) ?? []);
    return { code, next: [...loaded, ...named(mentions, path.posix.dirname(code.path ?? ''))] };
  };
  const nodeAt = memoize((file: string) => {
    const content = file.includes('node_modules/') ? undefined : read(file);
    return nodeOf(content && parsedAs(content)(file));
  });

  return (starts) => {
    const reach: Reach = { code: [], files: new Set() };
    const visit = ({ code, next }: Node) => {
      if (code) reach.code.push(code);
      for (const file of next) reach.files.add(file);
    };
    for (const start of starts) {
      if ('line' in start) {
        visit(nodeOf(parse({ language: 'shell', text: start.line })));
        // A runner is given the script by a bare path, as in `node -e '…' hooks/recap.js`.
        const paths = start.line.split(/\s+/).filter((word) => /^[\w.@/-]+\.\w+$/.test(word));
        visit({ next: named(paths, '.') });
      } else {
        // A wrapper is given the script to run, by its path or by its name.
        const args = (start.args ?? []).map((arg) => arg.replace(/^\$\{CLAUDE_PLUGIN_ROOT\}\//, ''));
        visit({ next: [start.file, ...named(args, path.posix.dirname(start.file))] });
      }
    }
    for (const file of reach.files) visit(nodeAt(file));
    return reach;
  };
}

function parse(code: Code | undefined): Parsed | undefined {
  if (!code) return undefined;
  const mentions = new Set<string>();
  for (const mention of code.text.match(MENTION) ?? []) mentions.add(mention.slice(1));
  return { code: { ...code, imports: importsOf(code) }, mentions: [...mentions] };
}

/** What each hook reaches among the files that ship. By default only scripts and commands, which are not bundled. */
export function reachOfHooks(
  plugin: Plugin,
  programs = plugin.hooks.filter(({ action }) => action.kind === 'script' || action.kind === 'command'),
): Map<HookDef, ShippedReach> {
  if (!programs.length) return new Map();
  const reach = shippedReachIn(plugin);
  return new Map(programs.map((hook) => [hook, reach(startsOf(hook))]));
}

export function shippedReachIn({ files, hosts }: Plugin): (starts: Start[]) => ShippedReach {
  const shipped = new Map(files.map((file) => [file.path, file]));
  const reach = reachIn((file) => shipped.get(file)?.content);
  const hostsOf = (file: string) => shipped.get(file)?.hosts ?? [];
  const shipsEverywhere = ({ candidates }: Import) =>
    hostsOf(candidates.find((file) => shipped.has(file)) ?? '').length === hosts.length;
  const doubtfulImports = memoize((code: Reach['code'][number]) =>
    code.imports.filter((each) => !shipsEverywhere(each)),
  );
  return (starts) => ({ ...reach(starts), hostsOf, doubtfulImports });
}

function startsOf({ action, byHost = {} }: HookDef): Start[] {
  if (action.kind === 'handler') return [action];
  if (action.kind !== 'script' && action.kind !== 'command') return [];
  const args = [action, ...Object.values(byHost)].flatMap((each) => each.args ?? []);
  if (action.kind === 'script') return [{ file: action.file, args }];
  return [action.posix, action.windows].flatMap((line) => (line ? { line: [line, ...args].join(' ') } : []));
}
