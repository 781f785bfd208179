import fs from 'node:fs';
import { hostVersion } from '../../adapter/bridge/host-version.ts';
import { type ExtensionTable, hasEntries, runEntries } from '../../adapter/bridge/run-entries.ts';
import { isFirst } from '../../adapter/bridge/shared-state.ts';
import {
  addShellVariables,
  beginShellCall,
  dropShellVariables,
  endShellCall,
  hostVariables,
  shellVariables,
} from '../../adapter/bridge/shell-variables.ts';
import type { AnyResult as Reply } from '../../model/hook.ts';
import { asObject, asText } from '../../model/json.ts';
import type { Context, Events, Handler, Pi, ToolCall } from './extension-api.ts';
import { serverOf } from './mcp-owners.ts';
import { show, warnOfOldPi } from './notices.ts';
import { outputOf, SHELL_TOOLS, withOutput } from './tool-output.ts';

/** The build puts it in front of this code. */
declare const table: ExtensionTable;

// The kinds of message that we add to a session. All plugins share them, so each knows when another has refused a stop.
const CONTEXT = 'hookwright-context';
const REFUSAL = 'hookwright-stop';

/** Turns pi's events into the dispatcher's, and its replies into calls of pi's API. pi calls it anew for each session. */
export default function hooks(api: Pi): void {
  // A plugin that both the project and the user have installed is loaded twice. The first copy, the project's, acts.
  let isSpareCopy = false;
  api.on('session_start', async (event) => {
    isSpareCopy = isPackage() && !isFirst(`hooks of ${table.plugin}`, event);
  });
  const on: Pi['on'] = <Name extends keyof Events>(name: Name, handler: Handler<Name>) =>
    api.on(name, async (event, ctx) => {
      if (isSpareCopy) return undefined;
      return handler(event, ctx).catch((cause) => show(ctx, `${table.plugin}: ${cause.message}`));
    });

  const pi = { ...api, on };
  onSession(pi);
  onPrompt(pi);
  // pi asks each extension in turn, and some events cost it work as soon as one listens.
  if (hasEntries('tool_call')) onToolCall(pi);
  if (hasEntries('session_start')) onShellCall(pi);
  if (hasEntries('tool_result', 'tool_result_error')) onToolResult(pi);
  if (hasEntries('agent_before_settle', 'agent_before_settle_error')) onStop(pi);
}

function onSession(pi: Pi): void {
  async function start(event: object, ctx: Context): Promise<string | undefined> {
    // These hooks get the variables of earlier plugins, so that each can add to one such as PATH.
    const { context, env } = await fire('session_start', ctx, () => event, { env: shellVariables });
    if (env) addShellVariables(env);
    return context;
  }

  pi.on('session_start', async (event, ctx) => {
    if (event.reason === 'reload') return;
    if (!pi.registerMcpServer) warnOfOldPi(table.plugin, event, ctx);
    const resumed = event.reason === 'startup' && ctx.sessionManager.getBranch().some(({ type }) => type === 'message');
    tellModel(pi, await start(resumed ? { ...event, reason: 'resume' } : event, ctx));
  });

  pi.on('session_before_compact', async ({ type, reason, customInstructions }, ctx) => {
    const { deny } = await fire(type, ctx, () => ({ type, reason, customInstructions }));
    if (deny === undefined) return;
    show(ctx, deny);
    return { cancel: true };
  });

  pi.on('session_compact', async ({ type, reason, willRetry, compactionEntry: { summary } }, ctx) => {
    await fire(type, ctx, () => ({ type, reason, summary }));
    const context = await start({ type, reason: 'compact' }, ctx);
    if (!context) return;
    // In the middle of a run only steering reaches the very next request. At its end, steering would prolong it.
    const last = ctx.sessionManager.getBranch().findLast(({ message }) => message)?.message;
    if (willRetry || last?.role === 'toolResult') pi.sendMessage(note(context), { deliverAs: 'steer' });
    else tellModel(pi, context);
  });

  pi.on('session_shutdown', async (event, ctx) => {
    if (event.reason === 'reload') return;
    dropShellVariables();
    await fire('session_shutdown', ctx, () => event);
  });
}

function onPrompt(pi: Pi): void {
  /** What the prompt's hooks gave, until pi starts the turn. */
  let promptContext: string | undefined;

  pi.on('input', async (event, ctx) => {
    promptContext = undefined;
    if (event.source === 'extension') return;
    const { deny, context } = await fire('input', ctx, () => ({ ...event, images: undefined }));
    if (deny !== undefined) {
      show(ctx, deny);
      return { action: 'handled' };
    }
    // A prompt typed during a turn joins that turn.
    if (ctx.isIdle()) promptContext = context;
    else tellModel(pi, context);
  });

  pi.on('before_agent_start', async () => {
    const context = promptContext;
    promptContext = undefined;
    return context ? { message: note(context) } : undefined;
  });
}

function onToolCall(pi: Pi): void {
  pi.on('tool_call', async (event, ctx) => {
    const payload = () => ({ ...event, ...factsAbout(event, pi) });
    const { context, deny, halt, ask, input } = await fire('tool_call', ctx, payload, { tool: event.toolName });
    tellModel(pi, context);
    if (halt !== undefined) stop(ctx, halt);
    if ((deny ?? halt) !== undefined) return { block: true, reason: deny ?? halt };
    if (input) {
      // Only a change in place counts.
      for (const key of Object.keys(event.input)) delete event.input[key];
      Object.assign(event.input, input);
    }
    if (ask === undefined) return;
    const agreed = await ctx.ui.confirm(ask, `${event.toolName} ${JSON.stringify(event.input)}`).catch(() => false);
    return agreed ? undefined : { block: true, reason: ask };
  });
}

function onShellCall(pi: Pi): void {
  pi.on('tool_execution_start', async ({ toolName, toolCallId }) => {
    if (SHELL_TOOLS.includes(toolName)) beginShellCall(toolCallId);
  });
  // Unlike `tool_result`, this also comes for a call that was blocked or interrupted.
  pi.on('tool_execution_end', async ({ toolCallId }) => endShellCall(toolCallId));
}

function onToolResult(pi: Pi): void {
  pi.on('tool_result', async (event, ctx) => {
    const payload = ({ output = outputOf(event).text }: Reply) => ({
      ...event,
      ...factsAbout(event, pi),
      // `output` stands for these two, which would also hold images, and text that an earlier entry has replaced.
      content: [{ type: 'text', text: output }],
      structuredContent: undefined,
      exitCode: asObject(event.structuredContent).exit_code,
    });
    const native = event.isError ? 'tool_result_error' : 'tool_result';
    const { context, halt, output } = await fire(native, ctx, payload, { tool: event.toolName });
    tellModel(pi, context);
    if (halt !== undefined) stop(ctx, halt);
    return output === undefined ? undefined : withOutput(event, output);
  });
}

/** pi settles once it has no retry, compaction or queued prompt left, and not after the user has interrupted it. */
function onStop(pi: Pi): void {
  pi.on('agent_before_settle', async ({ type, outcome, entries }, ctx) => {
    // The branch still has the messages that a compaction has just taken from the model's context.
    const branch = ctx.sessionManager.getBranch();
    const { content, errorMessage } = branch.findLast(({ message }) => message?.role === 'assistant')?.message ?? {};
    if (outcome === 'error') await fire('agent_before_settle_error', ctx, () => ({ type, errorMessage }));
    if (outcome !== 'completed') return;
    const asked = branch.findLast(({ message, customType }) => message?.role === 'user' || customType === REFUSAL);
    const { deny } = await fire(type, ctx, () => ({ type, content, afterRefusal: asked?.customType === REFUSAL }));
    if (deny === undefined) return;
    return { entries: [...entries, { type: 'custom_message', ...note(deny, REFUSAL) }], continue: true };
  });
}

/** Runs the hooks for one of pi's events. `fields` is called only if an entry wants the event. */
function fire(
  native: string,
  ctx: Context,
  fields: (replySoFar: Reply) => object,
  { tool, env = hostVariables }: { tool?: string; env?: () => NodeJS.ProcessEnv } = {},
): Promise<Reply> {
  return runEntries({
    native,
    tool,
    env,
    payload: (replySoFar) => ({
      sessionId: ctx.sessionManager.getSessionId(),
      sessionFile: ctx.sessionManager.getSessionFile(),
      cwd: ctx.cwd,
      ...fields(replySoFar),
    }),
    show: (message) => show(ctx, message),
  });
}

/** What the dispatcher needs to know of a call, and pi's event does not say. */
function factsAbout({ toolName, input }: ToolCall, pi: Pi): object {
  if (toolName.startsWith('mcp__')) return { mcpServer: serverOf(toolName, pi) };
  // Versions differ in what they make of these paths, and only these are worth a look at the disk.
  return /^@|[^ -~]/.test(asText(input.path) ?? '') ? { piVersion: hostVersion() } : {};
}

/** Whether pi loaded this file from a package. The copy that holds a repository's own hooks is none. */
function isPackage(): boolean {
  try {
    const manifest = JSON.parse(fs.readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
    return manifest.keywords.includes('pi-package');
  } catch {
    return false;
  }
}

const note = (content: string, customType = CONTEXT) => ({ customType, content, display: customType === REFUSAL });

/** The text goes with the model's next request, and causes none. */
function tellModel(pi: Pi, context: string | undefined): void {
  if (context) pi.sendMessage(note(context), { triggerTurn: false });
}

function stop(ctx: Context, reason: string): void {
  show(ctx, reason);
  ctx.abort();
}
