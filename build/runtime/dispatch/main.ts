import path from 'node:path';
import { isStopEvent } from '../../model/events.ts';
import type { JsonObject } from '../../model/hook.ts';
import { parseObject } from '../../model/json.ts';
import { CHANNEL } from '../../model/launch.ts';
import type { AnyInput, DecodedEvent, EntryRow, HookRow, Protocol, Reply, Table } from '../../model/protocol.ts';
import { restoreNodeVariables } from '../../util/node-variables.ts';
import type { Loader } from '../loader.ts';
import { logDecision, verdictToLog } from '../store/decisions.ts';
import { currentFolder, enter } from '../store/folders.ts';
import { isStopFeedback, recordStopFeedback } from '../store/stop-feedback.ts';
import { BACKGROUND, type Job } from './background.ts';
import { type Decision, type Runner, runEvent } from './engine.ts';
import type { Features } from './features/index.ts';
import { readPayload, send } from './io.ts';
import { type Journal, openJournal } from './journal.ts';
import { sendReply } from './launcher.ts';
import { disabledNotice, settingsNotice } from './notices.ts';
import { describe, type HookCall, type HookOutcome } from './outcome.ts';
import { settle } from './policy.ts';
import { spellAsProject } from './project.ts';
import { mergeReply } from './reply.ts';
import { openRunner } from './runner.ts';
import { activeHooks, callOf } from './select.ts';
import { type DispatchSession, openSession } from './session.ts';

type BuiltPlugin = Pick<DispatchSession, 'table' | 'protocol' | 'loader' | 'pluginRoot'> & { features: Features };

const MAX_BACKGROUND_MS = 7 * 24 * 60 * 60_000;

/** Runs one manifest entry: `node start.cjs ENTRY [--resume]`, with the host's payload on stdin, or else a journal. */
export function dispatch(table: Table, protocol: Protocol, loader: Loader, features: Features): void {
  const [key = '', flag] = process.argv.slice(2);
  const plugin = { table, protocol, loader, features, pluginRoot: path.dirname(__dirname) };
  const { exit } = process;
  const journal = openJournal(flag === '--resume', loader.cacheDir);
  restoreNodeVariables();
  process.env.HOOKWRIGHT_HOST = table.host;
  const entry = table.entries[key];
  // A session that began before an update may still hold an older manifest.
  if (!entry && key !== BACKGROUND) return void sendReply('');

  const work = entry ? answerEntry(plugin, entry, journal) : runJob(plugin, journal);
  work.catch((cause) => {
    // A handler may have broken this process, so a new one tries again.
    journal.flush();
    send(CHANNEL.journal, `fault ${describe(cause).replace(/\s+/g, ' ')}\n`);
    exit(1);
  });
}

async function answerEntry(plugin: BuiltPlugin, entry: EntryRow, journal: Journal): Promise<void> {
  const { table, protocol, loader, features } = plugin;
  const deadline = journal.startedAt + entry.budgetMs;
  const cause = journal.stalls.at(-1);
  if (cause && (journal.stalls.length > 1 || Date.now() > deadline)) {
    const reply = lastResort(openSession(plugin, {}), entry, journal, cause);
    sendReply(protocol.encode(entry.native, reply, parseObject(journal.payload ?? '')));
    return journal.close();
  }

  let raw: JsonObject = {};
  let events: DecodedEvent[];
  try {
    raw = payloadOf(journal);
    const context = { ...table, isStopFeedback: (id: string, text: string) => isStopFeedback(table.host, id, text) };
    events = protocol.decode(entry.native, raw, context);
  } catch (cause) {
    events = unreadable(entry, describe(cause));
  }
  const input = events[0]?.parts[0]?.input;
  const session = openSession(plugin, raw, input);
  if (table.options && entry.hooks.length) session.settings = features.openSettings(session);
  for (const { parts } of events) for (const part of parts) spellAsProject(part, session.launchDir);
  // Hosts start hooks in different folders; hooks get the session's.
  enter(input?.cwd);
  if (entry.deferred || entry.repeats)
    events = journal.once(() => features.deferEvents(session, entry, events)) ?? events;

  const { run, finish } = openRunner(session, journal, features, deadline);
  const reporter = { table, log: loggingOnce(session, journal) };
  const hooks = activeHooks(table.plugin, entry.hooks, process.env.HOOKWRIGHT_DISABLE);
  const { runs, later } = await runEvents(hooks, events, {
    run,
    settle(call, outcome) {
      const result = settle(reporter, call, outcome);
      const verdict = verdictToLog(outcome, result, call.input);
      if (verdict) journal.once(() => logDecision(table, call, verdict));
      return result;
    },
  });
  if (later.length) journal.once(() => features.startBackground(session, later));
  journal.flush();

  const reply = mergeReply(session, entry, runs);
  const event = events[0]?.event;
  if (event && reply.input !== undefined && table.delivery[event]?.input === 'deny') {
    const rewriter = runs[0]?.[1].results.findLast(({ result }) => result.input)?.hook.id ?? '';
    const offer = journal.once(() => features.offerRewrite(session, reply.input as JsonObject, rewriter));
    Object.assign(reply, { input: undefined, deny: offer ?? undefined });
  }
  if (entry.prefixesEnv) reply.input = protocol.prefixEnv?.(raw, session.id);
  if (event && table.delivery[event]?.message) {
    const notices = [disabledNotice(session, entry.hooks, hooks), settingsNotice(session, event === 'SessionStart')];
    reply.message = [reply.message, ...notices].filter(Boolean).join('\n') || undefined;
  }
  if (entry.deferred === 'deliver' && input && !input.agent_id)
    reply.context = features.withUndelivered(session, entry, input, reply.context);
  if (protocol.resendsStopReason && reply.deny && input?.hook_event_name === 'Stop')
    recordStopFeedback(table.host, session.id, reply.deny);
  sendReply(protocol.encode(entry.native, reply, raw));
  journal.close();
  loader.save();
  finish();
}

async function runEvents(active: HookRow[], events: DecodedEvent[], runner: Runner) {
  const runs: [DecodedEvent, Decision][] = [];
  const later: HookCall[] = [];
  for (const decoded of events) {
    const hooks = active.filter((hook) => hook.event === decoded.event);
    const foreground = hooks.filter((hook) => !hook.background);
    runs.push([decoded, await runEvent(decoded, foreground, runner)]);
    for (const hook of decoded.error ? [] : hooks.filter((each) => each.background))
      later.push(...decoded.parts.flatMap((part) => callOf(hook, part, hooks) ?? []));
  }
  return { runs, later };
}

async function runJob(plugin: BuiltPlugin, journal: Journal): Promise<void> {
  const { raw, launchDir, calls } = payloadOf(journal) as unknown as Job;
  const session = Object.assign(openSession(plugin, raw, calls[0]?.input), { launchDir });
  if (plugin.table.options) session.settings = plugin.features.openSettings(session);
  const { run, finish } = openRunner(session, journal, plugin.features, journal.startedAt + MAX_BACKGROUND_MS);
  await plugin.features.runBackground(calls, run, loggingOnce(session, journal));
  sendReply('');
  journal.close();
  finish();
}

/** Only the first process can read the host's payload, so it leaves a copy, or the reason why it could not. */
function payloadOf(journal: Journal): JsonObject {
  if (journal.payload !== undefined) {
    const stored: JsonObject | string = JSON.parse(journal.payload);
    if (typeof stored === 'string') throw new Error(stored);
    return stored;
  }
  if (journal.stalls.length) throw new Error(`the payload could not be read: ${journal.stalls[0]}`);
  try {
    const { raw, text } = readPayload();
    // In JSON a line break can only be white space.
    send(CHANNEL.journal, `payload ${text.replaceAll('\n', ' ')}\n`);
    return raw;
  } catch (cause) {
    send(CHANNEL.journal, `payload ${JSON.stringify(describe(cause))}\n`);
    throw cause;
  }
}

const loggingOnce =
  (session: DispatchSession, journal: Journal): DispatchSession['log'] =>
  (...line) =>
    journal.once(() => session.log(...line));

/** With no payload nothing can be ruled out, so it is the error of every hook. */
function unreadable(entry: EntryRow, error: string): DecodedEvent[] {
  for (const hook of entry.hooks) hook.matcher = undefined;
  return [...new Set(entry.hooks.map((hook) => hook.event))].map((event) => ({
    event,
    parts: [{ input: emptyInput(event) }],
    error,
  }));
}

/** For a dispatcher that fails each time: it is the error of every hook, and a deny that one has given holds. */
function lastResort(session: DispatchSession, entry: EntryRow, journal: Journal, cause: string): Reply {
  const active = activeHooks(session.table.plugin, entry.hooks, process.env.HOOKWRIGHT_DISABLE);
  const hooks = active.filter((hook) => !hook.background);
  const error = `hookwright's dispatcher failed: ${cause}`;
  const results = hooks.map((hook) => settle(session, { hook, input: emptyInput(hook.event) }, { error }));
  const given = [...journal.values.values()].map((value) => (value as HookOutcome | undefined)?.result);
  const deny = [...given, ...results].find((result) => result?.deny !== undefined)?.deny;
  const output = results.find((result) => result.output)?.output;
  // A refused stop has to be counted, or the turn might never end.
  const mayDeny = hooks.some(({ event }) => session.table.delivery[event]?.deny === 'deny' && !isStopEvent(event));
  return mayDeny && deny !== undefined ? { deny: deny || error } : { message: results[0]?.message, output };
}

const emptyInput = (event: AnyInput['hook_event_name']): AnyInput => ({
  hook_event_name: event,
  session_id: '',
  cwd: currentFolder(),
});
