import path from 'node:path';
import type { JsonObject } from '../model/hook.ts';
import { type AnyInput, DONE, type EntryRow, type Firing, type Protocol, type Table } from '../model/protocol.ts';
import { type Job, runBackground, startBackground } from './background.ts';
import { now } from './builtins.ts';
import { drive, type Run } from './drive.ts';
import { type Decision, type EngineHost, runFiring } from './engine.ts';
import { enter } from './folders.ts';
import { containHandlers } from './handler.ts';
import { readPayload, writeReply } from './io.ts';
import type { Loader } from './loader.ts';
import { type Call, describe } from './outcome.ts';
import { settle } from './policy.ts';
import { relay } from './relay.ts';
import { mergeReply } from './reply.ts';
import { runScript } from './script.ts';
import { activeHooks, inputFor } from './select.ts';
import { openSession, type Session } from './session.ts';

/** Runs one manifest entry: `node start.cjs ENTRY [--marked]`, with the host's payload on stdin. */
export function dispatch(table: Table, protocol: Protocol, loader: Loader): void {
  const [key = '', flag] = process.argv.slice(2);
  const plugin = { table, protocol, loader, pluginRoot: path.dirname(__dirname) };
  // Not process.exit: a hook's exit listener must not change the exit code, or hold up the host.
  const exit = (process as unknown as { reallyExit(code: number): never }).reallyExit.bind(process, 0);

  if (key === '--background') {
    const { raw, launchDir, calls } = readPayload() as unknown as Job;
    const session = { ...openSession(plugin, raw, calls[0]?.input), launchDir };
    containHandlers();
    drive(session, runBackground(session, calls), Number.POSITIVE_INFINITY, exit);
    return;
  }

  const entry = table.entries[key];
  // A session that began before an update may still hold an older manifest.
  if (!entry) return;
  let raw: JsonObject = {};
  let firings: Firing[];
  try {
    raw = readPayload();
    firings = protocol.decode(entry.native, raw, table);
  } catch (cause) {
    firings = unreadable(entry, describe(cause));
  }
  const input = firings[0]?.parts[0]?.input;
  const session = openSession(plugin, raw, input);
  // Hosts start hooks in different folders; hooks get the session's.
  enter(input?.cwd);
  containHandlers();
  drive(session, runEntry(session, entry, firings), entry.budgetMs, ({ runs, later }) => {
    if (later.length) startBackground(session, later);
    const text = protocol.encode(entry.native, mergeReply(session, entry, runs), raw);
    if (text) writeReply(text, flag === '--marked');
    loader.save();
    if (flag !== '--marked') process.kill(process.pid, DONE.signal);
    exit();
  });
}

function* runEntry(
  session: Session,
  entry: EntryRow,
  firings: Firing[],
): Run<{ runs: [Firing, Decision][]; later: Call[] }> {
  const host: EngineHost = {
    settle: (call, outcome) => settle(session, call, outcome),
    start: (call) => {
      const { action, timeoutMs } = call.hook;
      // A patch runs a hook once for each file, which can outlast the entry's time.
      const limit = Math.min(timeoutMs, entry.budgetMs - now());
      const spawns = action.kind === 'script' || action.kind === 'command';
      return spawns && limit >= 1 ? runScript(session, call, limit) : undefined;
    },
  };
  const runs: [Firing, Decision][] = [];
  const later: Call[] = [];
  for (const firing of entry.relay || entry.repeats ? relay(session, entry, firings) : firings) {
    const hooks = activeHooks(
      session,
      entry.hooks.filter((hook) => hook.event === firing.event),
    );
    runs.push([
      firing,
      yield* runFiring(
        firing,
        hooks.filter((hook) => !hook.background),
        host,
      ),
    ]);
    for (const hook of firing.error ? [] : hooks.filter((each) => each.background)) {
      for (const input of firing.parts.map((part) => inputFor(hook, part))) if (input) later.push({ hook, input });
    }
  }
  return { runs, later };
}

/** With no payload nothing can be ruled out, so it is the error of every hook. */
function unreadable(entry: EntryRow, error: string): Firing[] {
  for (const hook of entry.hooks) hook.matcher = undefined;
  return [...new Set(entry.hooks.map((hook) => hook.event))].map((event) => {
    const input: AnyInput = { hook_event_name: event, session_id: '', cwd: process.cwd() };
    return { event, parts: [{ input }], error };
  });
}
