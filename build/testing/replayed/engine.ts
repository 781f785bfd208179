import fs from 'node:fs';
import path from 'node:path';
import { openScratch, stopOnInterrupt } from '../../adapter/harness/real/interrupt.ts';
import { startProcess } from '../../adapter/harness/real/process.ts';
import { hasBackground, signalReplay } from '../background.ts';
import { installCopy } from '../install.ts';
import type { Engine, TestTarget } from '../types.ts';
import { type ReplayOptions, replaySession } from './play.ts';

const SETUP_MS = 60_000;

/** Runs `work` with an engine that needs no host, and removes all its scratch folders afterwards. */
export async function withReplay<T>(work: (engine: Engine) => Promise<T>, options: ReplayOptions = {}): Promise<T> {
  const { dir: base, remove } = openScratch();
  const forget = stopOnInterrupt((signal) => signalReplay(base, signal));
  const installed = new Map<TestTarget, string>();
  const removals: Promise<void>[] = [];
  let count = 0;

  const engine: Engine = {
    obstacle: () => undefined,
    async open(target) {
      const root = path.join(base, String(++count));
      const [home, project] = [path.join(root, 'home'), path.join(root, 'project')];
      for (const folder of [root, home, project, path.join(root, 'tmp')]) fs.mkdirSync(folder);
      return {
        root,
        home,
        project,
        // Node's own folder comes first, as a version manager's shim does not work in a scratch HOME.
        path: [path.dirname(process.execPath), process.env.PATH].filter(Boolean).join(path.delimiter),
        exec: (command, env) => startProcess(command, Date.now() + SETUP_MS, { cwd: project, env }).finish(),
        install() {
          // A background hook is known by the folder that it runs from, and a change to the folder must be this case's.
          if (hasBackground(target.plugin) || target.replay.approvesFolder) return installCopy(target, root);
          if (!installed.has(target)) installed.set(target, installCopy(target, path.join(base, target.host.name)));
          return installed.get(target) as string;
        },
        play: (session) => replaySession(session, target, { root, home, project }, options),
        // The last removal reports what this one could not do.
        close: async () => removals.push(fs.promises.rm(root, { recursive: true }).catch(() => {})),
      };
    },
  };
  try {
    return await work(engine);
  } finally {
    await Promise.all(removals);
    forget();
    await remove();
  }
}
