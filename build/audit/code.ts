// The code that a hook is judged by. Lint and shipping take every file that it might reach, which for a runner that
// several hooks share would be the scripts of them all.
import path from 'node:path';
import { degraded } from '../adapter/differences.ts';
import type { Finding } from '../adapter/types.ts';
import type { HookDef, Plugin } from '../model/plugin.ts';
import { type Code, readCode } from '../source/lint/code.ts';
import { type Reach, reachIn, reachOfHooks, type ShippedReach } from '../source/lint/reach.ts';
import { lintProgram } from '../source/lint/scripts.ts';
import type { LoadedProject } from '../source/load.ts';
import { memoize } from '../util/memoize.ts';

const WORD = /[\w.@/-]+/g;
/** Names that only a hook's own code would hold, unlike "deny" or "ask", which any library may. */
const PROTOCOL_NAME =
  /\b(?:transcript_path|tool_(?:name|input|response|use_id)|last_assistant_message|additionalContext|systemMessage|updatedInput)\b/g;
/** Enough of a file to tell its language by. */
const HEAD_BYTES = 256;

/** For a hook that hands its script to a runner: the script's code, and of the runner only what it imports. */
export function codeOfHooks(plugin: Plugin): Map<HookDef, Code[]> {
  const contents = new Map(plugin.files.map((file) => [file.path, file.content]));
  const reachFrom = reachIn((file) => contents.get(file));
  const outlineOf = memoize((file: string) => bundleOutline(file, contents.get(file)));
  const withBundles = (hook: HookDef, reach: Reach, code: Reach['code']): Code[] => [
    ...code,
    ...unreadFiles(hook, reach, code).flatMap((file) => outlineOf(file) ?? []),
  ];
  const entries = [...reachOfHooks(plugin, plugin.hooks)].map(([hook, reach]): [HookDef, Code[]] => {
    const calls = commandsOf(hook).map((words) => [...new Set(words.flatMap((word) => fileNamed(word, reach) ?? []))]);
    const runners = calls.flatMap((files) => files.slice(0, -1));
    if (!runners.length) return [hook, withBundles(hook, reach, reach.code)];
    const scripts = reachFrom(calls.flatMap((files) => files.slice(-1)).map((file) => ({ file })));
    const used = new Set([...scripts.files, ...withImports(runners, reach)]);
    const own = reach.code.filter((code) => code.path === undefined || used.has(code.path));
    return [hook, withBundles(hook, reach, own)];
  });
  return new Map(entries);
}

/** What lint finds in the hook's `own` code. It fails for users whatever their host, so it is native on none. */
export function lintFindings(
  hook: HookDef,
  own: Code[],
  reach: ShippedReach,
  plugin: Plugin,
  project: LoadedProject,
): Finding[] {
  const paths = new Set(own.map((code) => code.path));
  const faults = lintProgram(hook, reach, plugin, project, (code) => !code.path || paths.has(code.path));
  return faults.map(({ code, file, line, message }) => degraded(`${file}:${line} (${code}): ${message}`));
}

/** The files that the hook's line names or its code imports, and that were not read as code. */
function unreadFiles(hook: HookDef, reach: Reach, code: Reach['code']): string[] {
  const words = commandsOf(hook).flat();
  const imported = new Set(code.flatMap(({ imports }) => imports.flatMap(({ candidates }) => candidates)));
  const read = new Set(reach.code.map((each) => each.path));
  const isRun = (file: string) => imported.has(file) || words.some((word) => `/${word}`.endsWith(`/${file}`));
  return [...reach.files].filter((file) => !read.has(file) && !file.includes('node_modules/') && isRun(file));
}

/** A bundle is too large to search for every sign, but must not pass for a hook that uses nothing. */
function bundleOutline(file: string, content: Buffer | undefined): Code | undefined {
  const head = content && readCode(file, content.subarray(0, HEAD_BYTES));
  return head && { ...head, text: [...new Set(content.toString('latin1').match(PROTOCOL_NAME))].join('\n') };
}

/** The words of each command that the hook's own line runs. */
function commandsOf({ action }: HookDef): string[][] {
  if (action.kind !== 'script' && action.kind !== 'command') return [];
  const start = action.kind === 'script' ? action.file : (action.posix ?? action.windows);
  const line = [start, ...(action.args ?? [])].join(' ');
  return line.split(/[;&|\n]/).map((command) => command.match(WORD) ?? []);
}

/** A word may give a file's whole path, the end of it, or its name with no extension. */
function fileNamed(word: string, { code }: Reach): string | undefined {
  const paths = code.flatMap((each) => each.path ?? []);
  const isNamed = (file: string) => `/${word}`.endsWith(`/${file}`) || file.endsWith(`/${word}`);
  return paths.find(isNamed) ?? paths.find((file) => path.posix.parse(file).name === word);
}

function withImports(files: string[], reach: Reach): Set<string> {
  const found = new Set(files);
  for (const file of found) {
    for (const { candidates } of reach.code.find((code) => code.path === file)?.imports ?? []) {
      const loaded = candidates.find((candidate) => reach.files.has(candidate));
      if (loaded) found.add(loaded);
    }
  }
  return found;
}
