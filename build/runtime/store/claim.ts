import fs from 'node:fs';
import path from 'node:path';
import { eventInfo } from '../../model/events.ts';
import { asObject } from '../../model/json.ts';
import type { Table } from '../../model/protocol.ts';
import { isAlive, sha256 } from '../../util/builtins.ts';
import { removeExpired } from '../../util/expiry.ts';
import { withMutex } from '../../util/mutex.ts';
import { ownDataDir } from '../../util/user-folders.ts';
import {
  fromStored,
  type HookCall,
  type HookOutcome,
  type StoredOutcome,
  toStored,
  verdictOf,
} from '../dispatch/outcome.ts';
import { fileNameFor, privateDir } from './folders.ts';

/** One copy's note that it runs a hook on one input. */
interface Claim {
  copy: string;
  sourceHash?: string;
  pid: number;
  /** After this time the claim is from an earlier call that had the same input. */
  expires: number;
  /** Once the hook has finished: the part of its answer that decides. */
  decision?: StoredOutcome;
}

// A host that runs hooks in turn may put other hooks between the two copies.
const VALID_MS = 15_000;
const REMOVED_AFTER_MS = 60_000;
/** How long a copy gives the one that has been running the session's hooks to claim a call. */
const HEAD_START_MS = 500;
const POLL_MS = 5;

/**
 * Runs a hook of `scope: both`, which the plugin and the project may each be asked to run on the same call. The first
 * copy runs it. The second repeats that decision, so it holds whichever answer the host takes. If the second has other
 * source, it may know a rule that the first does not, so it judges the call too.
 */
export async function runShared(table: Table, call: HookCall, run: () => Promise<HookOutcome>): Promise<HookOutcome> {
  // The two copies have different data folders, so they meet in the one that needs no host.
  const dir = path.join(ownDataDir(table.host, table.plugin), 'claims');
  const fileFor = (input: object) => path.join(dir, sha256(JSON.stringify([call.hook.id, input])));
  const file = fileFor(call.input);
  const mine = (decision?: HookOutcome): Claim => ({
    copy: table.copy,
    sourceHash: table.sourceHash,
    pid: process.pid,
    expires: Date.now() + (decision ? VALID_MS : call.hook.timeoutMs),
    decision: decision && toStored(decision),
  });

  const first = await firstClaim(file, path.join(dir, '../leaders', fileNameFor(String(call.input.session_id))), mine);
  if (!first) {
    const outcome = await run();
    const { result, error } = outcome;
    const decision = { result: { ...verdictOf(result), input: result?.input, output: result?.output } };
    // After a failure the other copy tries for itself.
    save(file, error || outcome.broken ? undefined : mine(decision));
    // A host that runs hooks in turn gives the other copy the rewritten call, which must not be rewritten again.
    const tool_input = result?.input && { ...asObject(call.input.tool_input), ...result.input };
    if (tool_input) save(fileFor({ ...call.input, tool_input }), mine({}));
    return outcome;
  }

  const decision = fromStored(first.decision ?? {});
  if (first.sourceHash === table.sourceHash || !eventInfo(call.hook.event).results.includes('deny')) return decision;
  const own = await run();
  return {
    ...own,
    result: {
      ...verdictOf(own.result),
      input: decision.result?.input,
      output: own.result?.output ?? decision.result?.output,
    },
  };
}

/**
 * The other copy's finished claim. If there is none to wait for, this copy claims the call. `leaderFile` names the copy
 * that claimed the last one. It gets a head start, so that a session's hooks stay with one copy and its data folder.
 */
async function firstClaim(file: string, leaderFile: string, mine: () => Claim): Promise<Claim | undefined> {
  try {
    const { copy } = mine();
    const follows = fs.existsSync(leaderFile) && fs.readFileSync(leaderFile, 'utf8') !== copy;
    for (let waited = 0; follows && waited < HEAD_START_MS && !fs.existsSync(file); waited += POLL_MS) await pause();
    removeExpired(privateDir(path.dirname(file)), REMOVED_AFTER_MS);
    for (;;) {
      const other = withMutex(`${file}.lock`, REMOVED_AFTER_MS, () => {
        const held: Claim | undefined = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : undefined;
        const stands = held && held.expires > Date.now() && (held.decision || isAlive(held.pid));
        if (stands && held.copy !== copy) {
          if (held.decision) save(file, undefined);
          return held;
        }
        save(file, mine());
        if (!fs.existsSync(leaderFile)) removeExpired(privateDir(path.dirname(leaderFile)));
        fs.writeFileSync(leaderFile, copy);
        return undefined;
      });
      if (!other || other.decision) return other;
      await pause();
    }
  } catch {
    // Twice is better than never.
    return undefined;
  }
}

const pause = () => new Promise((resolve) => setTimeout(resolve, POLL_MS));

function save(file: string, claim: Claim | undefined): void {
  try {
    if (!claim) return void fs.rmSync(file, { force: true });
    fs.writeFileSync(`${file}.${process.pid}`, JSON.stringify(claim), { mode: 0o600 });
    fs.renameSync(`${file}.${process.pid}`, file);
  } catch {
    // The other copy then runs the hook too.
  }
}
