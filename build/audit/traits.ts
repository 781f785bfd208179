import { degraded } from '../adapter/differences.ts';
import type { Finding, Host } from '../adapter/types.ts';
import { type EventName, isStopEvent, isToolEvent } from '../model/events.ts';
import type { HookDef } from '../model/plugin.ts';
import { type ResultKey, type ResultKeyWith, resultInfo } from '../model/results.ts';
import type { Code } from '../source/lint/code.ts';

interface Trait {
  sign: RegExp;
  why: string;
  /** Absent: every event. */
  on?(event: EventName): boolean;
}

/** What only Claude itself gives a script, beyond the protocol. */
const TRAITS: Trait[] = [
  {
    sign: /\btranscript_path\b/,
    why: "uses transcript_path, and the file there is not in Claude's format",
  },
  {
    sign: /\bCLAUDE_ENV_FILE\b/,
    why: 'writes CLAUDE_ENV_FILE, which is not set, so its variables never reach the shell',
    on: (event) => ['SessionStart', 'Setup', 'CwdChanged', 'FileChanged'].includes(event),
  },
  { sign: /\bCLAUDE_PLUGIN_OPTION_/, why: "reads the plugin's userConfig, which only Claude Code asks the user for" },
  {
    sign: /\bCLAUDE_CODE_SESSION_ID\b/,
    why: 'reads CLAUDE_CODE_SESSION_ID, which is not set; the input has session_id',
  },
  { sign: /\bANTHROPIC_(API_KEY|AUTH_TOKEN)\b/, why: 'reads an Anthropic key, which this host does not supply' },
  { sign: /["']async["']: *[Tt]rue/, why: 'prints {"async":true}, but is waited for' },
  {
    sign: /\btool_response\b/,
    why: "reads tool_response, whose shape follows this host's tool",
    on: (event) => event === 'PostToolUse',
  },
];

/** How a script gives the result keys that have no field of their own in Claude's answer. */
const SCRIPT_SIGNS: Record<Exclude<ResultKey, ResultKeyWith<'claudeField'>>, RegExp> = {
  deny: /["'](deny|block)\\?["']|\bexit[ (]2\b/,
  ask: /["']ask\\?["']/,
  allow: /["'](allow|approve)\\?["']/,
  halt: /\bcontinue\\?["']?: *[Ff]alse/,
  output: /\bupdated(MCP)?ToolOutput\b/,
  env: /\bCLAUDE_ENV_FILE\b/,
  answer: /\b(initialUserMessage|sessionTitle|watchPaths|reloadSkills|updatedPermissions)\b/,
};

/** What a hook's code seems to rely on that the host lacks. It is read from the text, so it can miss and overstate. */
export function traitsOf({ event, action }: HookDef, code: Code[], { spec }: Host): Finding[] {
  const lacked = [...(spec.lacks ?? []), ...(spec.events[event]?.lacks ?? [])].filter((key) =>
    key === 'tool_use_id' ? isToolEvent(event) : key !== 'last_assistant_message' || isStopEvent(event),
  );
  const traits: Trait[] = [
    ...(spec.direct ? [] : TRAITS),
    ...lacked.map((key) => ({ sign: new RegExp(`\\b${key}\\b`), why: `reads ${key}, which the input lacks` })),
  ];
  return traits.flatMap(({ sign, why, on }) => {
    const user = (on?.(event) ?? true) ? code.find(({ text }) => sign.test(text)) : undefined;
    return user ? degraded(`${user.path ?? `the ${action.kind}`} ${why}`) : [];
  });
}

export function seemsToReturn(key: ResultKey, { action }: HookDef, code: Code[]): boolean {
  if ('text' in action) return key === action.kind;
  const sign = action.kind === 'handler' ? new RegExp(`[{,]\\s*${key}\\s*[:,}]`) : scriptSignOf(key);
  return code.some(({ text }) => sign.test(text));
}

function scriptSignOf(key: ResultKey): RegExp {
  const { claudeField } = resultInfo(key);
  return claudeField ? new RegExp(claudeField) : SCRIPT_SIGNS[key as keyof typeof SCRIPT_SIGNS];
}
