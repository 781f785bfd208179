import { type Diagnostic, type Position, warning } from '../../model/diagnostic.ts';
import { type EventName, isToolEvent } from '../../model/events.ts';
import { memoize } from '../../util/memoize.ts';
import { type Code, matchesIn, someMatch } from './code.ts';

// Many published hooks read their input from places that no host fills. They get an empty text, and pass every call.

/** A variable's name without `CLAUDE_`, and the key of the input that holds what its reader wants. */
const VARIABLES: [name: RegExp, key: string][] = [
  [/^(TOOL_(INPUT_|ARG_)?|EDITED_|CHANGED_|MODIFIED_)(FILE|FILE_?PATH|PATH)S?$/i, 'tool_input.file_path'],
  [/^(TOOL_(INPUT_|ARG_)?|BASH_TOOL_)COMMAND$/i, 'tool_input.command'],
  [/^TOOL_(USE_)?(INPUT|PARAMS|PARAMETERS|ARGS|ARGUMENTS)(_\w+)?$/, 'tool_input'],
  [/^TOOL_(USE_)?(OUTPUT|RESULT|RESPONSE)(_\w+)?$/, 'tool_response'],
  [/^TOOL_(USE_)?NAME$/, 'tool_name'],
  [/^USER_(PROMPT|MESSAGE)$/, 'prompt'],
];
/** Without `CLAUDE_` these are names that any program might have for something else. */
const PREFIXED_VARIABLES: typeof VARIABLES = [
  [/^FILE(_?PATH)?S?$/, 'tool_input.file_path'],
  [/^(BASH_)?COMMAND$/, 'tool_input.command'],
  [/^PROMPT$/, 'prompt'],
  [/^NOTIFICATION(_MESSAGE)?$/, 'message'],
  [/^TRANSCRIPT_PATH$/, 'transcript_path'],
  [/^HOOK_(EVENT|EVENT_NAME|TYPE)$/, 'hook_event_name'],
];
const VARIABLE_READ =
  /(?:(?<!\\)\$(?:env:|\{)?|\benv\.|\b(?:env|environ|ENV)\[["']|\b(?:environ\.get|getenv|env\.get|ENV\.fetch)\(\s*["'])(\w+)/g;

/** Keys that the input never has, as a regex, and the one that it has in their place. */
const KEYS: [wrong: string, key: string, on: (event: EventName) => boolean][] = [
  [
    'tool\\.(?:input|parameters|params|arguments|args)|parameters|tool_(?:params|parameters|args|arguments)',
    'tool_input',
    isToolEvent,
  ],
  ['tool\\.name', 'tool_name', isToolEvent],
  ['tool_(?:output|result)', 'tool_response', (event) => event === 'PostToolUse'],
  ['user_prompt|userPrompt|user_message|user_input', 'prompt', (event) => event === 'UserPromptSubmit'],
];
/** In jq the whole path is in sight, so there a key of the tool's input is also wrong at the top. */
const JQ_KEYS: typeof KEYS = [
  ['(?:input\\.)?command', 'tool_input.command', isToolEvent],
  ['(?:input\\.)?file_path', 'tool_input.file_path', isToolEvent],
];
/** The variable that takes the parsed stdin, in JavaScript and Python. */
const PARSED_STDIN =
  /\b(\w+)\s*=\s*(?:json\.loads?\(\s*sys\.stdin|JSON\.parse\([^\n]{0,60}(?:\(0\b|stdin)|(?:JSON\.parse|json\.loads)\(\s*(?:raw|input|stdin|data|payload)\w*\))/g;

/** Warns of input that one file reads from a variable or key that no host gives. `all` is all the hook's code. */
export function lintInput(code: Code, all: Code[], event: EventName, at: (index: number) => Position): Diagnostic[] {
  const found = new Map<string, Diagnostic>();
  const report = (what: string, key: string, index: number) => {
    const fix = `Read \`${key}\` from the JSON on stdin.`;
    // Code that reads the right key too has the other only as a fallback.
    if (!found.has(what) && !someMatch(all, readsKey(key)))
      found.set(what, warning('no-such-input', `No host gives a hook ${what}, so it is always empty.`, fix, at(index)));
  };
  for (const { name, key, index } of wrongVariablesIn(code)) {
    if (!found.has(`the variable ${name}`) && !someMatch(all, providesFor(name)))
      report(`the variable ${name}`, key, index);
  }
  for (const { wrong, key, on, index } of wrongKeysIn(code)) if (on(event)) report(`the key ${wrong}`, key, index);
  return [...found.values()];
}

/** False if `lintInput` finds nothing in this file, whichever hook reaches it. */
export const mayReadWrongInput = (code: Code): boolean => wrongVariablesIn(code).length + wrongKeysIn(code).length > 0;

// Many hooks can reach one file, so this and `wrongKeysIn` search each once.
const wrongVariablesIn = memoize(
  (code: Code) =>
    (/CLAUDE_|TOOL_|USER_/.test(code.text) ? matchesIn(code, VARIABLE_READ) : []).flatMap(({ 1: name = '', index }) => {
      const key = keyMeantBy(name);
      return key ? { name, key, index } : [];
    }),
  new WeakMap(),
);

function keyMeantBy(variable: string): string | undefined {
  const name = variable.replace(/^CLAUDE_(CODE_)?/, '');
  // The shell's own variables are often in lower case, and are set in too many ways to find.
  if (!/^[A-Z]/.test(name) || (name === variable && !/^(TOOL|USER)_/.test(name))) return undefined;
  return [...VARIABLES, ...PREFIXED_VARIABLES].find(([pattern]) => pattern.test(name))?.[1];
}

/** The key's name stands in the text, and not just as a part of a variable's, as in `TOOL_INPUT_file_path`. */
function readsKey(key: string): RegExp {
  const [top] = key.split('.');
  return new RegExp(`(?:\\.|["'{,]\\s*)${top}\\b(?!\\s*=[^=])`);
}

/** The code sets the variable, or has its real input stand in when it is empty. */
function providesFor(name: string): RegExp {
  const assigns = `(?<![$\\w{])${name}(?:["']\\])?\\s*(?:\\+?=(?!=|"?\\$\\{?${name}\\b|.{0,80}\\b(?:env|environ|getenv)\\b.{0,20}${name})|:\\s)`;
  const reads = `\\b(?:read|for|mapfile|readarray|printf -v|local|declare)\\b[^\\n$;|<]{0,200}\\b${name}\\b`;
  const fallsBack = `\\{${name}:?[-=]"?(?:\\$|\`)|:-"?\\$\\{?${name}\\b|\\$env:${name}\\s*=`;
  return new RegExp(`${assigns}|${reads}|${fallsBack}`);
}

const wrongKeysIn = memoize((code: Code) => {
  // Finding what holds the input takes longer than ruling out that a wrong key is there at all.
  const mayRead = ANY_WRONG_KEY.test(code.text);
  const holders = mayRead ? [...new Set(matchesIn(code, PARSED_STDIN).map(([, name]) => name))].join('|') : '';
  const jq = code.text.includes('jq') ? [`${jqOnInput(code)}\\.`] : [];
  return [...KEYS, ...JQ_KEYS].flatMap((row) => {
    const [wrong, key, on] = row;
    const starts = [...jq, ...(holders && KEYS.includes(row) ? [`\\b(?:${holders})${ACCESS}`] : [])];
    if (!starts.length) return [];
    const path = accessTo(wrong);
    const [match] = matchesIn(code, new RegExp(`(?:${starts.join('|')})(${path})\\b`, 'm'));
    const name = match?.[1]?.replace(/\W+(?:get\W+)?/g, '.');
    return match && name ? [{ wrong: name, key, on, index: match.index + match[0].length }] : [];
  });
}, new WeakMap());

/** `.key`, `?.key`, `["key"]` or `.get("key")`, up to the key. */
const ACCESS = `(?:\\.get\\(["']|\\??\\.|\\[["'])`;
/** Turns a regex for a dotted key into one for each way that code can step from one name to the next. */
const accessTo = (key: string) => key.replaceAll('\\.', `(?:["'](?:, *\\{\\})?[\\])])?${ACCESS}`);
const ANY_WRONG_KEY = new RegExp(`[."'](?:${KEYS.map(([wrong]) => accessTo(wrong)).join('|')})\\b`);

/** A regex for jq, up to its filter, where it reads the hook's stdin or a variable that holds it. */
function jqOnInput(code: Code): string {
  const holders = matchesIn(
    code,
    /\b(\w+)="?\$\((?:cat(?: -| \/dev\/stdin)?|< ?\/dev\/stdin)[ )]|\bread(?: -\w+)* (\w+)$/gm,
  );
  const variable = `"?\\$\\{?(?:${holders.map(([, set, read]) => set ?? read).join('|') || '(?!)'})\\}?"?`;
  const jq = `jq(?: -\\w+)* ["']?`;
  const unpiped = `(?<![|\\\\]\\s{0,20})\\b${jq}(?=[^'"\\n]{0,200}["']?\\s*(?:[|)]|2>|$|<<< *${variable}))`;
  return `(?:${variable} *\\| *${jq}|${unpiped})`;
}
