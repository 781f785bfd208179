import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { EVENT_NAMES, type EventName, eventInfo } from '../model/events.ts';
import type { AnyResult, Hook, HookContext, HookResult, JsonObject } from '../model/hook.ts';
import { copyJson, mergeDeep } from '../model/json.ts';
import type { DispatchSession } from '../runtime/index.ts';
import { type HookCall, openState, readResult, settle, timedOut } from '../runtime/index.ts';
import { transcriptOf } from '../transcript/transcript.ts';
import { isInside } from '../util/paths.ts';
import type { Defaults } from './registry-defaults.ts';
import { sampleInput } from './sample-input.ts';
import type { TestInput, TestOptions, TestSession } from './types.ts';

/**
 * Calls one handler in a session of its own, which is then removed.
 *
 * @example
 * const result = await callHook('PreToolUse', guard, { tool_input: { command: 'git push --force' } });
 * expect(result?.deny).toContain('Force pushes');
 */
export async function callHook<Event extends EventName, Config = JsonObject>(
  event: Event,
  hook: Hook<Event, Config>,
  input?: TestInput<Event>,
  options?: TestOptions,
): Promise<HookResult<Event> | undefined> {
  const session = openTestSession(options);
  return session.call(event, hook, input).finally(session.close);
}

/** For several calls that share state, or to look at files and logs afterwards. Close it when the test ends. */
export function openTestSession(options: TestOptions = {}): TestSession {
  const { files = {}, transcript = [], timeoutMs = 30_000 } = options;
  const outside = Object.keys(files).find((file) => !isInside('project', path.resolve('project', file)));
  if (outside) throw new Error(`The starting file "${outside}" is not in the project. Give a relative path.`);
  if (options.projectDir && options.files) throw new Error('`files` fills a scratch project; drop it or `projectDir`.');

  let scratch: string | undefined;
  const folder = (name: string, given?: string) => {
    if (!given) scratch ??= fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'hookwright-')));
    const dir = path.resolve(given ?? path.join(scratch as string, name));
    fs.mkdirSync(dir, { recursive: true });
    return dir;
  };
  const [projectDir, dataDir] = [folder('project', options.projectDir), folder('data', options.dataDir)];
  for (const [file, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(projectDir, file)), { recursive: true });
    fs.writeFileSync(path.join(projectDir, file), text);
  }
  const id = randomUUID();
  const state = openState(() => path.join(dataDir, 'state'), id);
  const logs: string[] = [];
  let plugin: Promise<Defaults> | undefined;

  return {
    projectDir,
    dataDir,
    state,
    logs,
    close: () => void (scratch && fs.rmSync(scratch, { recursive: true, force: true })),
    async call(event, hook, given) {
      if (!EVENT_NAMES.includes(event) || typeof hook !== 'function')
        throw new TypeError("Give an event's name and then the handler, as in callHook('PreToolUse', guard).");
      plugin ??= import('./registry-defaults.ts').then(({ registryDefaults }) => registryDefaults(options.registry));
      const { root, config, host: usualHost } = await plugin;
      const host = options.host ?? usualHost;
      const input = sampleInput(event, { session_id: id, cwd: projectDir, ...(given as JsonObject | undefined) });
      const limit = new AbortController();
      const ctx: HookContext = {
        host,
        raw: copyJson(input),
        projectDir,
        pluginRoot: root,
        dataDir,
        config: copyJson(mergeDeep(config, options.config ?? {})),
        state,
        log: (text) => void logs.push(String(text)),
        transcript: () => transcriptOf(() => copyJson(transcript).reverse()),
        signal: limit.signal,
      };
      const value = await within(timeoutMs, limit, async () => (hook as Hook)(copyJson(input) as never, ctx));
      return judge({ hook: { id: hook.name || 'handler', event }, input } as HookCall, value, host) as never;
    },
  };
}

function within<T>(ms: number, limit: AbortController, work: () => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      const error = new Error(`The hook ${timedOut(ms).error}.`);
      reject(error);
      limit.abort(error);
    }, ms);
    work()
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}

/** The dispatcher's own checks. What it would only drop and log fails a test, where nobody reads the log. */
function judge(call: HookCall, value: unknown, host: string): AnyResult | undefined {
  const { event } = call.hook;
  const refuse = (why: string) => {
    throw new Error(`The hook's result is not valid: ${why}.`);
  };
  const outcome = readResult(value);
  if (outcome.error) refuse(`it ${outcome.error}`);
  const delivery = { [event]: Object.fromEntries(eventInfo(event).results.map((key) => [key, key])) };
  const log: DispatchSession['log'] = (_level, _hook, text) => refuse(text);
  const result = settle(
    { table: { plugin: 'test', host, delivery }, log } as Pick<DispatchSession, 'table' | 'log'>,
    call,
    outcome,
  );
  return Object.keys(result).length ? result : undefined;
}
