import type { JsonObject } from '../model/hook.ts';
import { childProcess } from './builtins.ts';
import type { Run } from './drive.ts';
import { redact } from './log.ts';
import { type Call, describe } from './outcome.ts';
import type { Session } from './session.ts';
import { unnamedFile } from './unnamed-file.ts';

export interface Job {
  raw: JsonObject;
  launchDir: string;
  calls: Call[];
}

/** Hands the calls to a detached copy of the dispatcher, which outlives the host. */
export function startBackground(session: Session, calls: Call[]): void {
  try {
    // A pipe would lose what it cannot buffer when this process exits, so the job goes in a file that has no name.
    const job: Job = { raw: session.raw, launchDir: session.launchDir, calls };
    const stdin = unnamedFile(session.dataDir(), JSON.stringify(job));
    const args = [...process.execArgv, `${__dirname}/start.cjs`, '--background'];
    childProcess().spawn(process.execPath, args, {
      detached: true,
      windowsHide: true,
      stdio: [stdin, 'ignore', 'ignore'],
    });
  } catch (cause) {
    for (const { hook } of calls)
      session.log('broken', hook.id, `could not start in the background: ${describe(cause)}`);
  }
}

export function* runBackground(session: Session, calls: Call[]): Run<void> {
  for (const call of calls) {
    const { result = {}, error, broken } = yield call;
    const text =
      error ??
      broken ??
      Object.entries(result)
        .map(([key, value]) => `${key}: ${JSON.stringify(value)}`)
        .join('; ');
    if (text) session.log(error ? 'error' : broken ? 'broken' : 'info', call.hook.id, redact(text, call.input));
  }
}
