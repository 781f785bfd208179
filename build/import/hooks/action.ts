import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type EventName, eventInfo } from '../../model/events.ts';
import { asObject, asText } from '../../model/json.ts';
import { PLACEHOLDER, PLAIN_TEXT_IS_CONTEXT } from '../../model/script.ts';
import { scriptBytes } from '../../source/files/shipped-bytes.ts';
import { interpretersFor, shebangOf } from '../../source/registry/interpreter.ts';
import { isInside, relativePath } from '../../util/paths.ts';
import type { Place } from '../sources/origin.ts';
import { projectOf } from '../sources/project.ts';
import { HOME, lineOf, MARK, MARKS, markPlaceholders, quoteVariables, withPlaceholders, wordsOf } from './shell.ts';

/** The registry's keys for what a hook does. */
export interface ActionKeys {
  script?: string;
  interpreter?: string | string[];
  args?: string[];
  command?: string | { posix?: string; windows: string };
  context?: string;
}

const INTERPRETER = /^((ba|da|z|k)?sh|python[\d.]*|py|node|bun|deno|tsx|ruby|perl|php|lua|pwsh|powershell|uv|npx)$/;
// A flag that could take code, a module or a folder as its value is not among them.
const INTERPRETER_WORD =
  /^(run|tsx|Bypass|-[3ABIOSuqwxy]+|-eu?x?|-(NoProfile|NoLogo|NonInteractive|ExecutionPolicy|File)|--(script|quiet|yes|bun|no-[a-z-]+|experimental-[a-z-]+|allow-[a-z]+))$/;

// How a hook finds its own folder on a host that names no project folder.
const GIT_ROOT = /\$\(git rev-parse --show-toplevel\)(?="?\/\.\w)/g;

/** A command as `script` or `context` where that is certain to mean the same, and else as it is. `repair` is told of each change. */
export function actionFor(
  { command: written, args }: { command: string; args?: string[] },
  event: EventName,
  place: Place,
  repair: (what: string) => void,
): ActionKeys {
  const command = place.inProject ? written.replace(GIT_ROOT, '$${CLAUDE_PROJECT_DIR}') : written;
  const words = args ? [command, ...args].map(markPlaceholders) : wordsOf(command);
  const quoted = args ? lineOf(words ?? []) : quoteVariables(command);
  const context = words && !args ? echoedContext(words, event) : undefined;
  if (context) return { context };
  if (!args && quoted !== command) repair('quoted a path that would have split at a space');
  return (
    (words && scriptFor(words, place, repair)) ?? { command: place.inProject ? moved(quoted, place, repair) : quoted }
  );
}

function scriptFor(words: string[], place: Place, repair: (what: string) => void): ActionKeys | undefined {
  const skip = /^(\/usr\/bin\/)?env$/.test(words[0] ?? '') ? 1 : 0;
  const program = words[skip] ?? '';
  const interpreted = INTERPRETER.test(path.posix.basename(program)) && /^(\/[\w./-]+|[\w.]+)$/.test(program);
  const index = interpreted ? words.findIndex((word, at) => at > skip && !isOption(word, program)) : skip;
  const [word = '', ...rest] = index < 0 ? [] : words.slice(index);
  const script = interpreted || word.includes('/') ? fileFor(word, place) : undefined;
  // A script's arguments get their placeholders filled in, which would change one that the shell left as text.
  if (!script || rest.some((arg) => arg.match(PLACEHOLDER) || MARK.test(withPlaceholders(arg)))) return undefined;

  const absolute = path.join(place.root, script);
  const content = scriptBytes(script, fs.readFileSync(absolute));
  const [implied] = interpretersFor(script, content);
  const isRooted =
    word.startsWith(MARKS.CLAUDE_PLUGIN_ROOT) || (place.inProject && word.startsWith(MARKS.CLAUDE_PROJECT_DIR));
  if (content.includes(0) || (!isRooted && !implied)) return undefined;
  if (!isRooted) repair(`${script} is now found from the plugin's root`);
  if (!interpreted && process.platform !== 'win32' && !(fs.statSync(absolute).mode & 0o100))
    repair(`${script} no longer needs its exec bit`);

  // The shell itself runs a file that has no shebang.
  const byShell = shebangOf(content) === undefined && (!implied || implied[0] === 'bash');
  const written = interpreted ? words.slice(skip, index) : byShell ? ['sh'] : implied;
  const same = isDeepStrictEqual(interpretersFor(script, content, written)[0], implied);
  const args = rest.map((arg) => withPlaceholders(place.inProject ? movedWord(arg, place) : arg));
  return { script, interpreter: same ? undefined : written?.join(' '), args: args.length ? args : undefined };
}

/** `-e` is a setting to a shell, and code to the others. */
const isOption = (word: string, program: string) =>
  INTERPRETER_WORD.test(word) && (!word.startsWith('-e') || /(^|\/)(ba|da|z|k)?sh$/.test(program));

/** The plugin's file that a word names: from its root, by a relative or absolute path, or from the project. */
export function fileFor(word: string, { root, inProject }: Place): string | undefined {
  const [, start = '', rest = ''] = /^([\ue000-\ue004](?=\/)|\$\{CLAUDE_PLUGIN_ROOT\}(?=\/))?(.*)$/s.exec(word) ?? [];
  if (MARK.test(rest) || rest.includes('\\')) return undefined;
  const fromProject = inProject ? pathsFromProject(rest, root) : [];
  const candidates: Record<string, string[]> = {
    '': path.isAbsolute(word) ? [word] : inProject ? fromProject : [path.join(root, rest)],
    [MARKS.CLAUDE_PLUGIN_DATA]: [],
    [MARKS.CLAUDE_PROJECT_DIR]: fromProject,
    [HOME]: start === HOME ? [path.join(os.homedir(), rest)] : [],
  };
  const isOwnFile = (file: string) =>
    isInside(root, file) &&
    fs.existsSync(file) &&
    fs.statSync(file).isFile() &&
    isInside(root, fs.realpathSync.native(file));
  const found = (candidates[start] ?? [path.join(root, rest)]).find(isOwnFile);
  return found && relativePath(root, found);
}

/** A folder of hooks that is meant to be copied into projects names its files by the path that they will have there. */
function pathsFromProject(written: string, root: string): string[] {
  const [, ...afterFolder] = `/${written}`.split(`/${path.basename(root)}/`);
  return [path.join(projectOf(root), written), ...afterFolder.map((file) => path.join(root, file))];
}

/** A script of a project's hooks moves into the plugin, while data stays the project's. */
export function movedScript(word: string, place: Place): string | undefined {
  const file = fileFor(word, place);
  return file && interpretersFor(file, fs.readFileSync(path.join(place.root, file))).length ? file : undefined;
}

function movedWord(word: string, place: Place): string {
  const file = word.startsWith(MARKS.CLAUDE_PROJECT_DIR) && movedScript(word, place);
  return file ? `${MARKS.CLAUDE_PLUGIN_ROOT}/${file}` : word;
}

const FROM_PROJECT = /\$(?:CLAUDE_PROJECT_DIR|\{CLAUDE_PROJECT_DIR(?::?-\.)?\})("?)(\/[\w./-]+)/g;
// Quoted text is matched only to pass over it.
const RELATIVE_WORD = /'[^']*'|"[^"]*"|(?<=^|[\s;&|(])([\w.-]+\/[\w./-]+)(?=$|[\s;&|)])/g;

function moved(line: string, place: Place, repair: (what: string) => void): string {
  const move = (word: string) => {
    const file = movedScript(word, place);
    if (file) repair(`${file} is now found from the plugin's root`);
    return file;
  };
  return line
    .replace(FROM_PROJECT, (whole, quote, rest) => {
      const file = move(MARKS.CLAUDE_PROJECT_DIR + rest);
      return file ? `\${CLAUDE_PLUGIN_ROOT}${quote}/${file}` : whole;
    })
    .replace(RELATIVE_WORD, (whole, word) => {
      const file = word && move(word);
      return file ? `"\${CLAUDE_PLUGIN_ROOT}"/${file}` : whole;
    });
}

function echoedContext([program, ...rest]: string[], event: EventName): string | undefined {
  const text = rest.join(' ');
  // Shells disagree on how `echo` treats options and backslashes, so such a line stays a command.
  if (program !== 'echo' || MARK.test(text) || /^-|\\/.test(text) || !eventInfo(event).results.includes('context'))
    return undefined;
  if (!/^\s*\{/.test(text)) return PLAIN_TEXT_IS_CONTEXT.includes(event) ? text.trim() : undefined;
  try {
    const answer = JSON.parse(text);
    const additionalContext = asText(asObject(answer.hookSpecificOutput).additionalContext);
    const onlyContext = isDeepStrictEqual(answer, { hookSpecificOutput: { hookEventName: event, additionalContext } });
    return onlyContext ? additionalContext?.trim() : undefined;
  } catch {
    return undefined;
  }
}
