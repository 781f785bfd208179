import { isFirst } from '../../adapter/bridge/shared-state.ts';
import type { Context } from './extension-api.ts';

/** Both of a plugin's extensions may find this at a session's start, and the user is told once. */
export function warnOfOldPi(plugin: string, start: object, ctx: Context): void {
  if (!isFirst(`warning of ${plugin}`, start)) return;
  show(ctx, `The ${plugin} plugin needs pi 1.0 or later. Install @earendil-works/pi-coding-agent in place of this pi.`);
}

/** Tells the user. In print mode pi has no way of its own. */
export function show(ctx: Context, text: string): void {
  try {
    if (ctx.hasUI) {
      ctx.ui.notify(text, 'warning');
      return;
    }
  } catch {
    // The session has ended.
  }
  process.stderr.write(`${text}\n`);
}
