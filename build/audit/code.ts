// The code that a hook is judged by. Lint and shipping take every file that it might reach, which for a runner that
// several hooks share would be the scripts of them all.
import path from 'node:path';
import type { HookDef, Plugin } from '../model/plugin.ts';
import type { Code } from '../source/lint/code.ts';
import { type Reach, reachIn, reachOfHooks } from '../source/lint/reach.ts';

const WORD = /[\w.@/-]+/g;

/** For a hook that hands its script to a runner: the script's code, and of the runner only what it imports. */
export function codeOfHooks(plugin: Plugin): Map<HookDef, Code[]> {
  const contents = new Map(plugin.files.map((file) => [file.path, file.content]));
  const reachFrom = reachIn((file) => contents.get(file));
  const entries = [...reachOfHooks(plugin, plugin.hooks)].map(([hook, reach]): [HookDef, Code[]] => {
    const calls = commandsOf(hook).map((words) => [...new Set(words.flatMap((word) => fileNamed(word, reach) ?? []))]);
    const runners = calls.flatMap((files) => files.slice(0, -1));
    if (!runners.length) return [hook, reach.code];
    const scripts = reachFrom(calls.flatMap((files) => files.slice(-1)).map((file) => ({ file })));
    const used = new Set([...scripts.files, ...withImports(runners, reach)]);
    return [hook, reach.code.filter((code) => code.path === undefined || used.has(code.path))];
  });
  return new Map(entries);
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
