import { canRefuseAction } from '../../model/events.ts';
import type { HookRow } from '../../model/protocol.ts';
import type { DispatchSession } from './session.ts';

// What the user is told once a session, beside the hooks' own messages.

/** Names the guards that are turned off. The variable may come from a project's `.env`, unknown to the user. */
export function disabledNotice(session: DispatchSession, hooks: HookRow[], active: HookRow[]): string | undefined {
  if (hooks === active) return undefined;
  const guards = hooks.filter(
    (hook) =>
      !active.includes(hook) && canRefuseAction(hook.event) && !hook.background && hook.action.kind !== 'context',
  );
  const untold = guards.filter(({ id }) => isFirstTime(session, `disabled:${id}`));
  const names = untold.map(({ id }) => `${session.table.plugin}/${id}`).join(', ');
  return names
    ? `HOOKWRIGHT_DISABLE turns off ${names}. If you did not set it, look in this project's .env and settings.`
    : undefined;
}

/** Names the settings that were ignored. What a start has said is said once more, as some hosts hardly show it. */
export function settingsNotice(session: DispatchSession, isStart: boolean): string | undefined {
  const untold = session.settings?.problems.filter((text) => isFirstTime(session, `setting:${isStart}:${text}`)) ?? [];
  for (const text of untold) session.log('broken', undefined, text);
  return untold.map((text) => `${session.table.plugin}: ${text}`).join('\n') || undefined;
}

function isFirstTime({ state }: DispatchSession, subject: string): boolean {
  try {
    const key = `hookwright:${subject}`;
    return !state.get(key) && state.update<number>(key, (times = 0) => times + 1) === 1;
  } catch {
    // With nowhere to note it, each time is better than never.
    return true;
  }
}
