import path from 'node:path';
import { eventInfo } from '../model/events.ts';
import { someString } from '../model/json.ts';
import { matcherNames, matches } from '../model/matcher.ts';
import type { AnyInput, HookRow, Part } from '../model/protocol.ts';
import { isAlive } from './builtins.ts';
import { ownDataDir } from './folders.ts';
import type { Session } from './session.ts';
import { openState } from './state.ts';

/** The input as this hook sees it, or undefined if its matcher or `contains` rules the call out. */
export function inputFor(
  hook: HookRow,
  { input, aliases = [], cutShort }: Part,
  unreadable = false,
): AnyInput | undefined {
  const { matcher, contains } = hook;
  const holds = (text: string) => contains?.some((literal) => text.includes(literal)) === true;
  if (contains && !unreadable && !someString(input.tool_input ?? input.prompt, holds)) return undefined;
  const key = eventInfo(hook.event).subject;
  if (!key || matcher === undefined) return input;
  const subject = String(input[key] ?? '');
  if (matches(matcher, key === 'file_path' ? path.basename(subject) : subject)) return input;
  const completes = (whole: string) => [subject, ...aliases].some((name) => whole.startsWith(name));
  const alias = aliases.find((name) => matches(matcher, name)) ?? (cutShort && matcherNames(matcher)?.find(completes));
  return alias === undefined ? undefined : { ...input, [key]: alias };
}

/** Leaves out what the user turned off, and what the plugin's other copy runs in this session. */
export function activeHooks(session: Session, hooks: HookRow[]): HookRow[] {
  const { plugin } = session.table;
  const off = process.env.HOOKWRIGHT_DISABLE?.split(/[, ]+/);
  if (off?.includes(plugin)) return [];
  return hooks.filter((hook) => !off?.includes(`${plugin}/${hook.id}`) && (!hook.claim || claim(session, hook)));
}

interface Claim {
  copy: string;
  /** The host's process. A resumed session is claimed anew, as the first copy may be gone. */
  pid?: number;
}

function claim({ table, id }: Session, hook: HookRow): boolean {
  // The two copies have different data folders, so they meet in the one that needs no host.
  const claims = openState(() => path.join(ownDataDir(table.host, table.plugin), 'claims'), id);
  const mine: Claim = { copy: table.copy, pid: Number(process.env.HOOKWRIGHT_HOST_PID) || undefined };
  const standing = (held?: Claim) => (held && (!held.pid || isAlive(held.pid)) ? held : undefined);
  try {
    const held = standing(claims.get(hook.id)) ?? claims.update<Claim>(hook.id, (first) => standing(first) ?? mine);
    return held.copy === table.copy;
  } catch {
    // Twice is better than never.
    return true;
  }
}
