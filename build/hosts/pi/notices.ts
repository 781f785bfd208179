import type { Context } from './extension-api.ts';

export const TOO_OLD =
  'this plugin needs pi 1.0 or later. Install @earendil-works/pi-coding-agent in place of this pi.';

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
