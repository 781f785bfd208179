import { eventInfo, isAfterTool, isStopEvent } from '../model/events.ts';
import { type HookDef, isProgram, type Plugin } from '../model/plugin.ts';
import { RESULT_KEYS } from '../model/results.ts';
import { type Code, someMatch } from './lint/code.ts';
import { type Reach, reachOfHooks } from './lint/reach.ts';
import { mayReadInputKey } from './lint/reads-input.ts';
import { isObserver } from './observers.ts';

const OUTPUT_IN_SCRIPT = /updated(MCP)?ToolOutput|modifiedResult/;
const REWRITE_IN_SCRIPT = /updated_?Input|modifiedArgs/i;
const REFUSAL_IN_SCRIPT = /\b(deny|block|ask)\b|\bexit(Code)?[ (=]+2\b/;
/** `output` or `env` as the key of an object, or assigned to one. */
const keySign = (key: string) => new RegExp(`(?<![.\\w])${key}["']?\\s*[:,}]|\\.${key}\\s*=[^=]`);
const RESULT_KEY = `(?:${RESULT_KEYS.join('|')})\\b`;
/**
 * A returned object that has the key `output`, and looks like a hook's result. Code that only reads `input.output` does
 * not match, and neither does a helper that returns `{ status, output }`.
 */
const RETURNS_OUTPUT = new RegExp(
  [
    String.raw`(?:\breturn\b[^;{]{0,200}|=>\s*\(\s*)\{\s*`,
    String.raw`(?:${RESULT_KEY}[^;]{0,500}?,\s*)?`,
    String.raw`output\s*(?::|,?\s*\}|,\s*${RESULT_KEY})`,
  ].join(''),
);

/**
 * Notes on each hook what its code may do, where the plugin must be wired for that beforehand. It is read from the
 * text, and `needs` says it where the text does not show it. `scripts` is what each script and command reaches.
 */
export function markTraits(plugin: Plugin, scripts: Map<HookDef, Reach>): void {
  const handlers = plugin.hooks.filter(
    ({ action, event }) =>
      action.kind === 'handler' && (isAfterTool(event) || isStopEvent(event) || event === 'SessionStart'),
  );
  for (const [hook, reach] of [...scripts, ...reachOfHooks(plugin, handlers)]) {
    const { action, event, needs } = hook;
    const { code } = reach;
    const isScript = isProgram(action);
    const names = (sign: RegExp, files: Code[] = code) => someMatch(files, sign);

    if (isScript && names(/\/dev\/tty/)) action.terminal = true;
    if (isScript && names(/HOOKWRIGHT_HOST/)) hook.readsHost = true;
    const reads = (key: string) =>
      needs.includes(key) || (isScript ? mayReadInputKey(key, reach, plugin) : names(new RegExp(key)));
    if (isScript && !action.dialect && reads('transcript_path')) action.transcript = true;
    if (
      (isScript || action.kind === 'handler') &&
      isStopEvent(event) &&
      (reads('last_assistant_message') || (isScript && action.dialect))
    )
      action.lastAnswer = true;
    if (isScript && eventInfo(event).mode === 'gate') {
      if (action.dialect || names(REWRITE_IN_SCRIPT) || needs.includes('input')) hook.mayRewrite = true;
      if (!hook.observes && names(REFUSAL_IN_SCRIPT)) hook.mayRefuse = true;
    }
    if (isAfterTool(event) && !hook.background) {
      // If a handler that redacts were passed over when it fails, the model would get the very text that it was to hide.
      const rewrites =
        action.kind === 'handler' && (needs.includes('output') || names(RETURNS_OUTPUT, code.slice(0, 1)));
      if (rewrites && !hook.hasOnError) hook.onError = 'deny';
      const shows = isScript ? action.dialect || names(OUTPUT_IN_SCRIPT) : names(keySign('output'));
      if (shows || needs.includes('output') || hook.onError === 'deny') hook.replacesOutput = true;
    }
    if (event === 'SessionStart' && !hook.background) {
      // In a module that starts programs, `env` is theirs.
      const own = code.filter(({ text }, index) => index === 0 || !text.includes('child_process'));
      const shows = isScript ? names(/CLAUDE_ENV_FILE/) : names(keySign('env'), own);
      if (shows || needs.includes('env')) hook.setsEnv = true;
    }
  }

  const gates = plugin.hooks.filter(({ event }) => eventInfo(event).mode === 'gate');
  const files = new Map(gates.length > 1 ? plugin.files.map((file) => [file.path, file.content]) : []);
  for (const hook of gates.slice(0, -1)) if (isObserver(hook, files)) hook.observes = true;
}
