import fs from 'node:fs';
import path from 'node:path';
import { STOP_FEEDBACK } from '../../model/protocol.ts';
import { sha256 } from '../../util/builtins.ts';
import { removeExpired } from '../../util/expiry.ts';
import { ownDataDir } from '../../util/user-folders.ts';
import { privateDir } from './folders.ts';

// Some hosts send the reasons for a refused stop back as a prompt. Anyone can type their mark, so each reason's hash
// is kept in a folder that all plugins share, and a prompt counts as feedback only if it holds nothing else.

const KEPT_MS = 24 * 60 * 60 * 1000;

export function recordStopFeedback(host: string, sessionId: string, reason: string): void {
  try {
    removeExpired(privateDir(folderOf(host)), KEPT_MS);
    for (const file of filesFor(host, sessionId, reason)) fs.writeFileSync(file, '');
  } catch {
    // The reason then meets the prompt hooks, which is the safe side.
  }
}

export const isStopFeedback = (host: string, sessionId: string, prompt: string): boolean =>
  prompt.startsWith(STOP_FEEDBACK) && filesFor(host, sessionId, prompt).every((file) => fs.existsSync(file));

// No plugin's name starts with a dot.
const folderOf = (host: string) => ownDataDir(host, '.stop-feedback');

const filesFor = (host: string, sessionId: string, text: string) =>
  text
    .split(STOP_FEEDBACK)
    .filter((reason, index) => index > 0 || reason)
    .map((reason) => path.join(folderOf(host), sha256(`${sessionId}\n${reason.trim()}`)));
