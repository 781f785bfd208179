import { isMainThread } from 'node:worker_threads';
import type { Message, PluginInput } from './api.ts';

// How to reach the user, which depends on how OpenCode was started.

const hasFlag = (...flags: string[]) => flags.some((flag) => process.argv.includes(flag));

/** `opencode run` has no screen, and begins to exit when its first turn ends. The terminal UI runs plugins in a worker. */
export const IS_HEADLESS = isMainThread && hasFlag('run') && !hasFlag('--mini', '--interactive', '-i');

/** Whether `opencode run` was told to approve whatever it would ask about. */
export const approvesAll = () => hasFlag('--auto', '--yolo', '--dangerously-skip-permissions');

export function show({ client }: PluginInput, message: string): void {
  if (IS_HEADLESS) process.stderr.write(`${message}\n`);
  else client.tui.showToast({ body: { message, variant: 'warning' } }).catch(() => {});
}

/** Prints a reply as `opencode run` would, had it still been listening. */
export function printReply({ info: { sessionID }, parts }: Message): void {
  const asJson = hasFlag('--format=json') || process.argv[process.argv.indexOf('--format') + 1] === 'json';
  for (const part of parts.filter(({ type, text }) => type === 'text' && text?.trim())) {
    const line = asJson ? JSON.stringify({ type: 'text', timestamp: Date.now(), sessionID, part }) : part.text?.trim();
    process.stdout.write(`${line}\n`);
  }
}
