import { readFileSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import glob from 'fast-glob';
import { typedText } from '../../adapter/harness/real/connections.ts';
import { captures } from '../../adapter/harness/real/process.ts';
import type { Connection, HostProcess, Run } from '../../adapter/harness/real/types.ts';

/** The screen and the log must both rest this long before the next keys, or longer if Gemini is slow to answer keys. */
const QUIET_MS = { least: 300, most: 3000 };
/** A busy machine is slow to change the title, and a second Escape means something else. */
const REFUSE_AGAIN_MS = 5000;
/** On a busy machine a short turn may never show in the title, so this much rest also counts as its end. */
const UNSEEN_TURN_MS = 20_000;
const ESCAPE = '\x1b';
const TITLE = new RegExp(`${ESCAPE}\\]0;\\S+ +(\\w+)`, 'g');

/**
 * Only the terminal UI can compact, clear, ask and take a second prompt: `-p` cannot, and `--acp` runs no start or
 * tool hooks. The window title says whether a turn is running, and the debug log whether a hook is.
 */
export async function connectTerminal(host: HostProcess, run: Run, log: () => string): Promise<Connection> {
  const titles = () => captures(host.output(), TITLE);
  const hooksRunning = () =>
    log().split('Created execution plan for').length > log().split('Hook execution for').length;
  let refusedAt = 0;
  let quietMs = QUIET_MS.least;

  /** Waits until Gemini has `started` and come to rest again, or until there is no more need to. */
  async function settle(started = () => true, isDone = () => false): Promise<void> {
    let size = 0;
    let changed = Date.now();
    await host.waitFor(() => {
      if (isDone()) return true;
      const now = host.output().length + log().length;
      if (now !== size) [size, changed] = [now, Date.now()];
      if (Date.now() - changed < quietMs) return false;
      const title = titles().at(-1);
      // Refusing a permission also ends the turn.
      if (title !== 'Action') refusedAt = 0;
      else if (Date.now() - refusedAt > REFUSE_AGAIN_MS) {
        host.type(ESCAPE);
        refusedAt = Date.now();
        changed = Date.now();
      }
      const hasStarted = started() || Date.now() - changed > UNSEEN_TURN_MS;
      return title === 'Ready' && hasStarted && !hooksRunning();
    });
  }

  /** Types the keys, and waits until the screen answers. False if Gemini has ended. */
  function press(keys: string, isDone = () => false): Promise<boolean> {
    const before = host.output().length;
    host.type(keys);
    return host.waitFor(() => host.output().length > before || isDone());
  }

  async function enter(text: string): Promise<void> {
    const [pastedAt, inputs, titleCount] = [Date.now(), inputsTaken(run), titles().length];
    // A command's bare name opens a menu, and until that has been filtered Enter would pick its first item.
    const pasted = /^\/\S+$/.test(text) ? `${text} ` : text;
    await press(`${ESCAPE}[200~${pasted}${ESCAPE}[201~`);
    quietMs = Math.min(QUIET_MS.most, Math.max(QUIET_MS.least, 2 * (Date.now() - pastedAt)));
    await settle();
    // An Enter that Gemini reads too soon after a paste counts as part of it, and a busy machine can delay the paste.
    const isTaken = () => inputsTaken(run) > inputs || titles().length > titleCount;
    while (!isTaken() && (await press('\r', isTaken))) await settle(undefined, isTaken);
  }

  // Keys are lost until the input box is there.
  await settle(() => stripVTControlCharacters(host.output()).includes('Type your message'));
  return {
    async act(action) {
      const before = titles().length;
      await enter(typedText(action, '/compress'));
      await settle(() => !('prompt' in action) || titles().length > before);
    },
    async close() {
      await enter('/quit');
      await host.waitFor(() => false);
      const screen = stripVTControlCharacters((await host.finish()).stdout);
      run.report.notices.push(...new Set(captures(screen, /^ *[ℹ⚠✕] +(.*?)\s*$/gm)));
    },
  };
}

/** Gemini logs each prompt and command as it takes it. */
function inputsTaken({ home }: Run): number {
  const logs = glob.sync('.gemini/tmp/*/logs.json', { cwd: home, absolute: true });
  return logs.reduce((sum, file) => sum + readFileSync(file, 'utf8').split('"messageId"').length - 1, 0);
}
