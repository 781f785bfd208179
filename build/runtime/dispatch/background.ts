import type { SpawnOptions } from 'node:child_process';
import fs from 'node:fs';
import type { JsonObject } from '../../model/hook.ts';
import { BACKGROUND_IDS } from '../../model/launch.ts';
import { childProcess } from '../../util/builtins.ts';
import { hideNodeVariables } from '../../util/node-variables.ts';
import { unnamedFile } from '../script/unnamed-file.ts';
import { redact } from '../store/log.ts';
import type { Runner } from './engine.ts';
import { describe, type HookCall } from './outcome.ts';
import type { DispatchSession } from './session.ts';

/** Stands where an entry's key would. */
export const BACKGROUND = '--background';

export interface Job {
  raw: JsonObject;
  launchDir: string;
  calls: HookCall[];
}

/** Hands the calls to a detached copy of the dispatcher, which outlives the host. */
export function startBackground(session: DispatchSession, calls: HookCall[]): void {
  try {
    // A pipe would lose what it cannot buffer when this process exits, so the job goes in a file that has no name.
    const job: Job = { raw: session.raw, launchDir: session.launchDir, calls };
    const stdin = unnamedFile(session.dataDir(), JSON.stringify(job));
    const options = {
      env: hideNodeVariables(),
      detached: true,
      windowsHide: true,
      stdio: [stdin, 'ignore', 'ignore'],
    } satisfies SpawnOptions;
    const child = childProcess().spawn(process.execPath, [`${__dirname}/supervise.cjs`, BACKGROUND], options);
    child.unref();
    const trace = process.env.HOOKWRIGHT_TRACE;
    if (trace && process.platform === 'win32') fs.appendFileSync(trace + BACKGROUND_IDS, `${child.pid}\n`);
  } catch (cause) {
    for (const { hook } of calls)
      session.log('broken', hook.id, `could not start in the background: ${describe(cause)}`);
  }
}

export async function runBackground(calls: HookCall[], run: Runner['run'], log: DispatchSession['log']): Promise<void> {
  for (const call of calls) {
    const { result = {}, error, broken } = await run(call);
    const text =
      error ??
      broken ??
      Object.entries(result)
        .map(([key, value]) => `${key}: ${JSON.stringify(value)}`)
        .join('; ');
    if (text) log(error ? 'error' : broken ? 'broken' : 'info', call.hook.id, redact(text, call.input));
  }
}
