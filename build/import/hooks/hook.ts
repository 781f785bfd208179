import fs from 'node:fs';
import path from 'node:path';
import { type Diagnostic, warning } from '../../model/diagnostic.ts';
import { EVENT_NAMES, type EventName, eventInfo, isStopEvent } from '../../model/events.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asText } from '../../model/json.ts';
import { bashSyntaxIn } from '../../source/lint/bash-syntax.ts';
import { optionsNamedIn } from '../../source/registry/user-config.ts';
import { shQuote } from '../../util/quote.ts';
import { suggest } from '../../util/suggest.ts';
import { type ActionKeys, actionFor } from './action.ts';
import { foreignAction } from './foreign-action.ts';
import type { Handler } from './handlers.ts';
import { importRule } from './rule.ts';

export interface HookKeys extends ActionKeys {
  description?: string;
  event: EventName;
  matcher?: string;
  if?: string;
  contextFile?: string;
  env?: Record<string, string>;
  dialect?: string;
  timeout?: string;
  background?: true;
  maxStops?: number;
  onError?: 'deny';
  statusMessage?: string;
  scope?: 'project';
  native?: Record<string, JsonObject>;
}

export interface ImportedHook {
  keys: HookKeys;
  /** More events than that of `keys`. */
  alsoOn?: EventName[];
  /** What its author called it. */
  name?: string;
  /** What has changed, and what the author should know. */
  repairs: string[];
  /** Why it is written as a comment. */
  off?: string;
  /** The one host that runs it. */
  onlyOn?: string;
  /** Why each of these hosts does not run it. */
  skip: Record<string, string>;
  /** The arguments and variables of its twins, by host. */
  byHost?: Record<string, Pick<HookKeys, 'args' | 'env'>>;
}

type Report = (code: string, key: string, message: string, fix: string) => void;

/** What differs between Claude's handlers and other hosts'. */
interface HandlerParts {
  /** The fields that mean the same on each host. */
  common: {
    timeout?: unknown;
    statusMessage?: unknown;
    onFailure?: unknown;
    async?: unknown;
    name?: unknown;
    description?: unknown;
  };
  keys: Partial<HookKeys>;
  /** Fields for its own host's manifest. */
  native: JsonObject;
  /** Why no other host can run it. */
  whyOnly?: string;
  dead?: string;
}

const PROJECT_SCRIPT =
  /(?:CLAUDE_PROJECT_DIR\}?"?\/|(?:^|(?<!\})[ "']))([\w.-][\w./-]{0,200}\.(?:sh|py|[cm]?[jt]s|rb))\b/;
const TYPES = ['command', 'http', 'prompt', 'agent', 'mcp_tool'];
const DAY_SECONDS = 24 * 60 * 60;
const NO_COMMAND = 'It has no command.';

/** The registry's form of one handler, which on its own host behaves as it did. */
export function importHook(handler: Handler, hosts: string[], diagnostics: Diagnostic[]): ImportedHook {
  const { event, matcher, format, map, at } = handler;
  const repairs: string[] = [];
  const report: Report = (code, key, message, fix) => void diagnostics.push(warning(code, message, fix, at(key)));
  const parts = format.readHandler
    ? foreignParts(handler, repairs)
    : claudeParts(handler, repairs, report, diagnostics);
  const { common, keys, native, whyOnly } = parts;
  if (parts.dead === NO_COMMAND)
    report('dead-hook', 'command', 'This hook has no command.', 'Give it one in the registry.');
  const { type = 'command' } = handler.fields;
  const unknownType = TYPES.includes(String(type)) ? undefined : `${format.host.title} has no hook type "${type}".`;
  if (unknownType) report('dead-hook', 'type', unknownType, suggest(String(type), TYPES));
  const dead = handler.dead ?? unknownType ?? parts.dead;

  const line = typeof keys.command === 'object' ? keys.command.posix : keys.command;
  const outside = map.inProject && !map.owner && PROJECT_SCRIPT.exec(line ?? '')?.[1];
  // A runner may be given its neighbour by name.
  if (outside && !fs.existsSync(path.join(map.root, 'hooks', outside))) {
    const message = `${outside} is not beside the hooks' file, so this hook works only in a project that has it.`;
    report('not-imported', 'command', message, 'Copy it into the plugin, and make the hook a `script`.');
  }
  const runs = Boolean(keys.script ?? keys.command);
  const background = runs && common.async && !native.asyncRewake ? true : undefined;
  const blocks = common.onFailure === 'block' && !dead;
  const canDeny = blocks && runs && !background && eventInfo(event).mode !== 'observe' && !isStopEvent(event);
  if (blocks && !canDeny) {
    const message = '`onFailure: block` is left out, so a failure here blocks nothing.';
    report('ignored-field', 'onFailure', message, 'Have the hook refuse by itself.');
  }

  const hook: ImportedHook = {
    keys: {
      description: asText(common.description) || undefined,
      event,
      matcher,
      ...keys,
      timeout: keys.context
        ? undefined
        : timeoutFor(common.timeout, event, (native.type ?? 'command') === 'command', report),
      background,
      onError: canDeny ? 'deny' : undefined,
      statusMessage: asText(common.statusMessage) || undefined,
      native: Object.keys(native).length ? { [format.host.name]: native } : undefined,
    },
    alsoOn: handler.alsoOn,
    name: asText(common.name),
    repairs,
    off: dead && `Off, as it ${format.readHandler ? 'cannot run' : 'never ran'}. ${dead}`,
    skip: {},
  };
  if (whyOnly) keepTo(hook, format.host.name, hosts, whyOnly);
  return hook;
}

/** Has only one host run the hook. */
export function keepTo(hook: ImportedHook, host: string, hosts: string[], why: string): void {
  const others = hosts.filter((each) => each !== host);
  if (!hosts.includes(host)) hook.off ??= `Off, as ${host} is not in \`hosts\`. ${why}`;
  else if (others.length) hook.repairs.push(`not on ${others.join(', ')}: ${why}`);
  for (const other of others) hook.skip[other] = why;
}

function claudeParts(handler: Handler, repairs: string[], report: Report, diagnostics: Diagnostic[]): HandlerParts {
  const { event, fields, map } = handler;
  const { type = 'command', command, args, timeout, statusMessage, onFailure, commandWindows, ...rest } = fields;
  const common = { timeout, statusMessage, onFailure, async: rest.async };
  const line = asText(command)?.trim();
  const isPortable = type === 'command' && rest.shell !== 'powershell';
  const native = isPortable ? rest : { type, command, args, ...rest };
  for (const key of Object.keys(native))
    if (native[key] === undefined || (['if', 'async', 'asyncRewake'].includes(key) && !native[key])) delete native[key];

  const fault = type === 'command' && !line ? NO_COMMAND : undefined;
  const rule = native.if && !fault && !handler.dead ? importRule(handler, diagnostics) : {};
  const dead = fault ?? rule.dead;
  if (!isPortable || !line) {
    const whyOnly = `Only Claude Code runs a ${type === 'command' ? 'PowerShell' : type} hook.`;
    return { common, keys: {}, native, dead, whyOnly };
  }

  const known = EVENT_NAMES.includes(event) ? event : 'SessionEnd';
  let action = actionFor({ command: line, args: args as string[] }, known, map, (what) => repairs.push(what));
  // An option's value would become part of the code that bash is given.
  if (typeof action.command === 'string' && bashSyntaxIn(action.command) && !optionsNamedIn(line).length) {
    action = { command: `bash -c ${shQuote(action.command)}` };
    repairs.push('now runs in bash, as /bin/sh lacks its syntax on Linux');
  }
  if (asText(commandWindows) && !args)
    action = { command: { posix: asText(action.command) ?? line, windows: String(commandWindows) } };
  // Only a line that goes into the manifest as it is needs to be told its shell.
  if (typeof action.command !== 'string') delete native.shell;
  for (const key of ['env', 'cwd'].filter((each) => each in native))
    report('ignored-field', key, `Claude Code ignores "${key}" on a hook.`, 'Set it in the script, if it is needed.');

  let whyOnly: string | undefined;
  if (native.asyncRewake) whyOnly = 'Only Claude Code can wake the model when a background hook ends.';
  else if (native.if && !rule.keys)
    whyOnly =
      'Only Claude Code can evaluate this rule, so it would run on every call. Rewrite it as `if` to run it here.';
  return { common, keys: { ...(!whyOnly && rule.keys), ...action }, native, dead, whyOnly };
}

function foreignParts(handler: Handler, repairs: string[]): HandlerParts {
  const { fields, format } = handler;
  const common = format.readHandler?.(fields);
  const { type = 'command', matcher: _matcher, ...rest } = fields;
  if (!common || type !== 'command')
    return {
      common: {},
      keys: {},
      native: { type, ...rest },
      whyOnly: `Only ${format.host.title} runs this ${type} hook.`,
    };
  const keys = foreignAction(common, handler, (what) => repairs.push(what));
  return { common, keys: keys ?? {}, native: {}, dead: keys ? undefined : NO_COMMAND };
}

function timeoutFor(given: unknown, event: EventName, isCommand: boolean, report: Report): string | undefined {
  const written = Number(asText(given)) || given;
  if (typeof written !== 'number' || written < 0.001) {
    if (written !== undefined) {
      const message = `A timeout of ${JSON.stringify(written)} is not valid, so it is left out.`;
      report('bad-timeout', 'timeout', message, 'Set one in the registry.');
    }
    // Claude waits ten minutes, where the registry's default is 30 seconds.
    return isCommand && event !== 'UserPromptSubmit' && event !== 'SessionEnd' ? '10m' : undefined;
  }
  if (written >= 1000) {
    const message = `Its host reads this timeout as ${written} seconds, and so does the registry.`;
    report('bad-timeout', 'timeout', message, `If milliseconds were meant, write ${written}ms there.`);
  }
  const seconds = Math.min(written, DAY_SECONDS);
  return seconds % 60 === 0 && written < 1000 ? `${seconds / 60}m` : `${seconds}s`;
}
