// What a hook's code seems to rely on that a host lacks. It is read from the text, so it can miss and overstate.
import { degraded, emulated } from '../adapter/differences.ts';
import { nativeFor } from '../adapter/protocol/own-payload.ts';
import type { Finding, Host } from '../adapter/types.ts';
import { hostsNamed } from '../hosts/index.ts';
import { isStopEvent, isToolEvent } from '../model/events.ts';
import type { HookDef, Plugin } from '../model/plugin.ts';
import type { Code } from '../source/lint/code.ts';

interface Trait {
  sign: RegExp;
  finding: Finding;
  /** Absent: every hook. */
  applies?(hook: HookDef, plugin: Plugin): boolean;
}

const TRANSCRIPT = /\btranscript_?path\b/i;
const getsCopy = ({ action }: HookDef) => 'transcript' in action && action.transcript === true;
const dialectOf = ({ action }: HookDef) => ('dialect' in action ? action.dialect : undefined);

/** What only Claude itself gives a script, beyond the protocol. */
const TRAITS: Trait[] = [
  {
    sign: TRANSCRIPT,
    finding: emulated("uses transcript_path, and gets a copy of the session in Claude's format"),
    applies: getsCopy,
  },
  {
    sign: TRANSCRIPT,
    finding: degraded("uses transcript_path, and the file there is in the host's own format; use ctx.transcript()"),
    applies: ({ action }) => action.kind === 'handler',
  },
  {
    sign: /\bCLAUDE_ENV_FILE\b/,
    finding: degraded('writes CLAUDE_ENV_FILE, which a background hook does not get here'),
    applies: ({ event, background }) => event === 'SessionStart' && background,
  },
  {
    sign: /\bCLAUDE_PLUGIN_OPTION_/,
    finding: degraded('reads an option, but the registry has no `options`'),
    applies: (_, { options }) => !Object.keys(options).length,
  },
  {
    sign: /\bCLAUDE_CODE_SESSION_ID\b/,
    finding: degraded('reads CLAUDE_CODE_SESSION_ID, which is not set; the input has session_id'),
  },
  {
    sign: /\bANTHROPIC_(API_KEY|AUTH_TOKEN)\b/,
    finding: degraded('reads an Anthropic key, which this host does not supply'),
  },
  {
    sign: /["']async["']: *[Tt]rue/,
    finding: degraded('prints {"async":true}, but is waited for'),
    applies: ({ background }) => !background,
  },
  {
    sign: /\btool_response\b/,
    finding: degraded("reads tool_response, whose shape follows this host's tool"),
    applies: (hook) => hook.event === 'PostToolUse' && !dialectOf(hook),
  },
];

export function traitsOf(hook: HookDef, code: Code[], host: Host, plugin: Plugin): Finding[] {
  const traits = [...(host.spec.direct ? [] : TRAITS), ...lackedKeys(hook, host), ...dialectTraits(hook, code, host)];
  const found = traits.flatMap(({ sign, finding, applies }) => {
    const user = (applies?.(hook, plugin) ?? true) ? code.find(({ text }) => sign.test(text)) : undefined;
    return user ? { ...finding, why: `${user.path ?? `the ${hook.action.kind}`} ${finding.why}` } : [];
  });
  const dialect = dialectOf(hook);
  const isTranslated = dialect && dialect !== host.name;
  return isTranslated
    ? [emulated(`its input and answer are translated, for \`dialect: ${dialect}\``), ...found]
    : found;
}

function lackedKeys({ event }: HookDef, { spec }: Host): Trait[] {
  return [...(spec.lacks ?? []), ...(spec.events[event]?.lacks ?? [])]
    .filter((key) =>
      key === 'tool_use_id' ? isToolEvent(event) : key !== 'last_assistant_message' || isStopEvent(event),
    )
    .map((key) => ({ sign: new RegExp(`\\b${key}\\b`), finding: degraded(`reads ${key}, which the input lacks`) }));
}

/** What goes wrong for code that was written for another protocol than Claude's. */
function dialectTraits(hook: HookDef, code: Code[], host: Host): Trait[] {
  const dialect = dialectOf(hook);
  if (dialect) {
    const finding = degraded(`uses the transcript, which is not in the format of \`dialect: ${dialect}\``);
    return [
      ...misreadArguments(hook, code, dialect),
      ...undeliverableKeys(dialect),
      ...(dialect === host.name ? [] : [{ sign: TRANSCRIPT, finding }]),
    ];
  }
  if (!isToolEvent(hook.event) || code.some(({ text }) => /\btool_(name|input)\b/.test(text))) return [];
  const fix = hook.action.kind === 'handler' ? 'read tool_name and tool_input' : 'give it a `dialect`';
  const finding = degraded(`reads toolName or toolArgs, which the input never has, so it sees no call; ${fix}`);
  return [{ sign: /[."']tool(Name|Args)\b|\{[\w\s,]*\btoolArgs\b/, finding }];
}

function undeliverableKeys(dialect: string): Trait[] {
  return hostsNamed([dialect])
    .flatMap(({ protocol }) => protocol.undeliverable ?? [])
    .map((key) => ({ sign: new RegExp(`\\b${key}\\b`), finding: degraded(`returns ${key}, which is an error here`) }));
}

/** A script that looks for a call's arguments under another key than its own dialect has for this event. */
function misreadArguments({ event }: HookDef, code: Code[], dialect: string): Trait[] {
  return hostsNamed(isToolEvent(event) ? [dialect] : []).flatMap(({ decoding }) => {
    const key = String(
      decoding.natives?.[nativeFor(decoding, event)]?.fields?.tool_input ?? decoding.fields?.tool_input,
    );
    if (code.some(({ text }) => text.includes(key))) return [];
    const finding = degraded(`looks for the call's arguments under a key that the input never has; they are in ${key}`);
    return { sign: /[."']tool_?([iI]nput|[aA]rgs)\b/, finding };
  });
}
