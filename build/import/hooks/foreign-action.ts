import fs from 'node:fs';
import path from 'node:path';
import type { ForeignHandler } from '../../adapter/source-format.ts';
import { EVENT_NAMES } from '../../model/events.ts';
import { asObject, asText } from '../../model/json.ts';
import { PLACEHOLDER } from '../../model/script.ts';
import { ONLY_BASH } from '../../source/lint/bash-syntax.ts';
import { readCode } from '../../source/lint/code.ts';
import { interpretersFor } from '../../source/registry/interpreter.ts';
import { isInside, relativePath } from '../../util/paths.ts';
import { shQuote } from '../../util/quote.ts';
import type { Place } from '../sources/origin.ts';
import { projectOf } from '../sources/project.ts';
import { type ActionKeys, actionFor, fileFor, movedScript } from './action.ts';
import { withClaudeVariables } from './foreign.ts';
import type { Handler } from './handlers.ts';
import { lineOf, MARKS, markPlaceholders } from './shell.ts';

type Repair = (what: string) => void;
type ProgramKeys = ActionKeys & { env?: Record<string, string>; dialect?: string };

/** The folder that a hook ran in, where that was not the session's. */
interface WorkFolder {
  /** As a word with marks for Claude's variables. */
  word: string;
  /** Its path in the plugin, if it is in there. */
  inPlugin?: string;
}

/** What another host's handler does, as the registry's keys. Undefined if it has no command. */
export function foreignAction(foreign: ForeignHandler, handler: Handler, repair: Repair): ProgramKeys | undefined {
  const { format, dialect, map } = handler;
  const translated = (text: unknown) => withClaudeVariables(String(text), format);
  const [line, windows] = [foreign.command, foreign.commandWindows].map((each) => asText(each)?.trim());
  if (!line && !windows) return undefined;
  const folder = workFolder(foreign.cwd, map, translated);
  const args = Array.isArray(foreign.args) ? foreign.args.map(translated) : undefined;
  // Not every host takes printed text as context, so a dialect's `echo` stays a command.
  const event = dialect || !EVENT_NAMES.includes(handler.event) ? 'SessionEnd' : handler.event;
  let action = line ? posixAction({ command: translated(line), args }, event, map, folder, repair) : {};
  if (action.context) return action;

  const runsSameScript = action.script && windows?.includes(path.posix.basename(action.script));
  if (windows && !runsSameScript) {
    const posix = action.script ? scriptLine(action, map) : asText(action.command);
    action = { command: { posix, windows: windowsLine(translated(windows), map, folder) } };
  }
  const variables = Object.entries(asObject(foreign.env)).map(([name, value]) => [name, translated(value)]);
  return { ...action, env: variables.length ? Object.fromEntries(variables) : undefined, dialect };
}

function workFolder(
  cwd: ForeignHandler['cwd'],
  place: Place,
  translated: (text: string) => string,
): WorkFolder | undefined {
  const inPlugin = (folder: string) => ({ word: path.posix.join(MARKS.CLAUDE_PLUGIN_ROOT, folder), inPlugin: folder });
  if (cwd === 'plugin') return place.inProject ? undefined : inPlugin('.');
  const word = path.posix.normalize(markPlaceholders(translated(cwd?.path || '.'))).replace(/(.)\/$/, '$1');
  if (word === '.' || word === MARKS.CLAUDE_PROJECT_DIR) return undefined;
  if (word.startsWith(MARKS.CLAUDE_PLUGIN_ROOT)) return inPlugin(word.slice(2) || '.');
  if (!/^[\w.]/.test(word)) return { word };
  const absolute = path.join(projectOf(place.root), word);
  const hasMoved = place.inProject && isInside(place.root, absolute) && fs.existsSync(absolute);
  return hasMoved
    ? inPlugin(relativePath(place.root, absolute) || '.')
    : { word: `${MARKS.CLAUDE_PROJECT_DIR}/${word}` };
}

function posixAction(
  written: Parameters<typeof actionFor>[0],
  event: Handler['event'],
  place: Place,
  folder: WorkFolder | undefined,
  repair: Repair,
): ActionKeys {
  if (!folder) return inItsShell(actionFor(written, event, place, repair));
  const { word, inPlugin } = folder;
  const inFolder = (line: unknown) => ({ command: `cd ${lineOf([word])} || exit; ${line}` });
  if (inPlugin !== undefined) {
    const dir = path.join(place.root, inPlugin);
    const found = actionFor(written, event, { root: dir, inProject: false }, () => {});
    const isFromFolder = inPlugin === '.' || !JSON.stringify(written).includes('CLAUDE_PLUGIN_ROOT');
    if (found.script && isFromFolder) {
      const action = { ...found, script: path.posix.join(inPlugin, found.script) };
      if (namesFilesOf(dir, path.join(dir, found.script), found.args)) return inFolder(scriptLine(action, place));
      repair("it now runs in the session's folder");
      return action;
    }
  }
  const line = written.args ? lineOf([written.command, ...written.args].map(markPlaceholders)) : written.command;
  return inFolder(inItsShell({ command: line }).command);
}

/** Other hosts run a line in bash, so in doubt it stays there. */
const inItsShell = (action: ActionKeys): ActionKeys =>
  typeof action.command === 'string' && ONLY_BASH.test(action.command)
    ? { command: `bash -c ${shQuote(action.command)}` }
    : action;

/** Whether a script or its arguments name something in `dir` by a relative path, and so need to run there. */
function namesFilesOf(dir: string, script: string, args: string[] = []): boolean {
  const text = [readCode(script, fs.readFileSync(script))?.text, ...args].join('\n');
  const words = text.match(/(?<=^|[\s"'=(])[\w.-]*[./][\w./-]*\w/gm) ?? [];
  return words.some((word) => !word.startsWith('/') && !word.startsWith('..') && fs.existsSync(path.join(dir, word)));
}

/** A `script` with its arguments, as a line for sh. */
function scriptLine({ script = '', interpreter, args = [] }: ActionKeys, { root }: Place): string {
  const choices = interpretersFor(script, fs.readFileSync(path.join(root, script)), interpreter);
  // A line has no second choice, and a bare name is found on the most systems.
  const program = choices.find(([name]) => !name?.includes('/')) ?? [];
  return lineOf([...program, `${MARKS.CLAUDE_PLUGIN_ROOT}/${script}`, ...args.map(markPlaceholders)]);
}

/** A line for PowerShell, which finds Claude's variables under `env:`, and the plugin's scripts from its root. */
function windowsLine(line: string, place: Place, folder?: WorkFolder): string {
  const scriptAt = (word: string) => {
    const file = word.replaceAll('\\', '/');
    if (folder?.inPlugin !== undefined)
      return fileFor(path.posix.join(folder.inPlugin, file), { ...place, inProject: false });
    if (!place.inProject) return undefined;
    return /\.(cmd|bat)$/i.test(file) ? fileFor(file, place) : movedScript(file, place);
  };
  return line
    .replace(/(?<=^|\s)[\w.-]+(?:[/\\][\w.-]+)*\.\w+(?=$|[\s;])/g, (word, index) => {
      const file = scriptAt(word);
      // PowerShell runs a quoted path only after `&`.
      return file ? `${index ? '' : '& '}"\${CLAUDE_PLUGIN_ROOT}/${file}"` : word;
    })
    .replace(PLACEHOLDER, '$${env:$1}');
}
