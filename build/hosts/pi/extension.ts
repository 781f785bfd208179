import { hostVersion } from '../../adapter/bridge/host-version.ts';
import { type ExtensionTable, runEntries } from '../../adapter/bridge/run-entries.ts';
import type { Context, Events, Handler, Pi } from './extension-api.ts';

/** The build puts it in front of this code. */
declare const table: ExtensionTable;

// The kinds of message that we add to a session. All plugins share them, so each knows when another has refused a stop.
const CONTEXT = 'hookwright-context';
const REFUSAL = 'hookwright-stop';

const UPGRADE = 'Install @earendil-works/pi-coding-agent in place of this pi.';

/** Turns pi's events into the dispatcher's, and its replies into calls of pi's API. pi calls it anew for each session. */
export default function hooks(pi: Pi): void {
  /** What the prompt's hooks gave, until pi starts the turn. */
  let promptContext: string | undefined;
  const note = (content: string, customType = CONTEXT) => ({ customType, content, display: customType === REFUSAL });
  const on = <Name extends keyof Events>(name: Name, handler: Handler<Name>) =>
    pi.on(name, (event, ctx) => handler(event, ctx).catch((cause) => show(ctx, `${table.plugin}: ${cause.message}`)));

  async function start(event: object, ctx: Context) {
    const { context } = await fire('session_start', event, ctx);
    // After a compaction pi may be at the end of a turn, which this must not prolong.
    if (context) pi.sendMessage(note(context), { triggerTurn: false });
  }

  on('session_start', async (event, ctx) => {
    if (event.reason === 'reload') return;
    if (!pi.registerMcpServer)
      show(ctx, `The ${table.plugin} plugin needs pi 1.0 or later, and only partly works here. ${UPGRADE}`);
    const resumed = event.reason === 'startup' && ctx.sessionManager.getBranch().some(({ type }) => type === 'message');
    await start(resumed ? { ...event, reason: 'resume' } : event, ctx);
  });

  on('input', async (event, ctx) => {
    promptContext = undefined;
    if (event.source === 'extension') return;
    const { deny, context } = await fire('input', { ...event, images: undefined }, ctx);
    if (deny !== undefined) {
      show(ctx, deny);
      return { action: 'handled' };
    }
    // A prompt typed during a turn joins that turn.
    if (context && !ctx.isIdle()) pi.sendMessage(note(context));
    else promptContext = context;
  });

  on('before_agent_start', async () => {
    const context = promptContext;
    promptContext = undefined;
    return context ? { message: note(context) } : undefined;
  });

  // pi asks each extension in turn, so this one has nothing to do unless a hook wants tool calls.
  if (table.entries.some(({ native }) => native === 'tool_call')) {
    on('tool_call', async (event, ctx) => {
      const { context, deny, halt, ask, input } = await fire('tool_call', event, ctx);
      if (context) pi.sendMessage(note(context), { deliverAs: 'steer' });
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

  on('tool_result', async (event, ctx) => {
    const { context, halt } = await fire(event.isError ? 'tool_result_error' : 'tool_result', event, ctx);
    if (halt !== undefined) stop(ctx, halt);
    return context ? { content: [...event.content, { type: 'text', text: context }] } : undefined;
  });

  // pi gets here once it has no retry, compaction or queued prompt left, and not after the user has interrupted it.
  on('agent_before_settle', async ({ type, outcome, entries }, ctx) => {
    // The branch still has the messages that a compaction has just taken from the model's context.
    const branch = ctx.sessionManager.getBranch();
    const { content, errorMessage } = branch.findLast(({ message }) => message?.role === 'assistant')?.message ?? {};
    if (outcome === 'error') await fire('agent_before_settle_error', { type, errorMessage }, ctx);
    if (outcome !== 'completed') return;
    const asked = branch.findLast(({ message, customType }) => message?.role === 'user' || customType === REFUSAL);
    const { deny } = await fire(type, { type, content, afterRefusal: asked?.customType === REFUSAL }, ctx);
    if (deny === undefined) return;
    return { entries: [...entries, { type: 'custom_message', ...note(deny, REFUSAL) }], continue: true };
  });

  on('session_before_compact', async ({ type, reason, customInstructions }, ctx) => {
    await fire(type, { type, reason, customInstructions }, ctx);
  });

  on('session_compact', async ({ type, reason, compactionEntry: { summary } }, ctx) => {
    await fire(type, { type, reason, summary }, ctx);
    await start({ type, reason: 'compact' }, ctx);
  });

  on('session_shutdown', async (event, ctx) => {
    if (event.reason !== 'reload') await fire('session_shutdown', event, ctx);
  });
}

function fire(native: string, event: object, ctx: Context) {
  return runEntries({
    native,
    tool: 'toolName' in event ? String(event.toolName) : undefined,
    payload() {
      const { sessionManager, cwd } = ctx;
      // Versions differ in what they make of these paths, and only these are worth a look at the disk.
      const piVersion = /^@|[^ -~]/.test((event as { input?: { path?: string } }).input?.path ?? '')
        ? hostVersion()
        : undefined;
      return {
        sessionId: sessionManager.getSessionId(),
        sessionFile: sessionManager.getSessionFile(),
        cwd,
        piVersion,
        ...event,
      };
    },
    show: (message) => show(ctx, message),
  });
}

function show(ctx: Context, text: string): void {
  try {
    if (ctx.hasUI) {
      ctx.ui.notify(text, 'warning');
      return;
    }
  } catch {
    // The session has ended.
  }
  process.stderr.write(`${text}\n`);
}

function stop(ctx: Context, reason: string): void {
  show(ctx, reason);
  ctx.abort();
}
