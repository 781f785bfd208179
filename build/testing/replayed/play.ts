import { randomUUID } from 'node:crypto';
import { mergeEffects } from '../../adapter/harness/replay/effects.ts';
import type {
  Effects,
  Exchange,
  Happening,
  HostCall,
  Json,
  Player,
  Stage,
} from '../../adapter/harness/replay/types.ts';
import { type EventName, isToolEvent } from '../../model/events.ts';
import type { JsonObject } from '../../model/hook.ts';
import { asObject, asText } from '../../model/json.ts';
import { waitForBackground } from '../background.ts';
import { eventsOf, type StepEvent } from '../cases/session.ts';
import { type CaseStep, NEVER_ASKED } from '../cases/types.ts';
import { isGivenAs, rewrittenInput } from '../judge/tool-input.ts';
import { followTrace } from '../trace.ts';
import type { CaseSession, Played, Recording, Scene, TestTarget } from '../types.ts';
import { openTools, type Tools } from './tools.ts';
import { openTranscripts } from './transcript.ts';

export interface ReplayOptions {
  /** For each written step: fields that override the host's own payload of this event. */
  own?: { event: EventName; payload: Json };
  /** The project, in place of the scratch one. */
  project?: string;
  /** Commands to leave out. */
  omit?: unknown[];
  onExchange?(exchange: Exchange, step: CaseStep): void;
}

/** What the playing of one step needs of its session. */
interface Turn extends Pick<Player, 'fire' | 'call'> {
  asks: boolean;
  title: string;
  tools: Tools;
  note(happening: Happening): void;
  /** The call's input under Claude's keys, as the hooks so far have rewritten it. */
  input(): JsonObject;
}

/** Plays the steps against the model of the host. */
export async function replaySession(
  session: CaseSession,
  target: TestTarget,
  scene: Pick<Scene, 'root' | 'home' | 'project'>,
  { own, omit, onExchange, project = scene.project }: ReplayOptions,
): Promise<Recording> {
  const { steps, root, env, asks } = session;
  const recording: Recording = { steps: steps.map(() => ({ runs: [], clues: [] })), problems: [] };
  const trace = followTrace(session, recording.steps, target);
  let index = 0;
  let started = false;

  const stage: Stage = {
    root,
    plugin: target.plugin.meta.name,
    home: scene.home,
    project,
    env,
    asks,
    omit,
    problem: (text) => recording.problems.push(text),
    ran(exchange) {
      started = true;
      trace.add({ exchange }, index);
      onExchange?.(exchange, steps[index] as CaseStep);
      const { exitCode, stderr, timedOut } = exchange;
      const how = timedOut ? 'timed out' : `exited with ${exitCode}`;
      if (exitCode !== 0) recording.steps[index]?.clues.push(`A hook's command ${how}. ${stderr.trim().slice(-300)}`);
    },
  };
  const player = target.replay.open(stage);
  const tools = openTools(steps, target.plugin, player, stage, scene.root);
  const transcribe = openTranscripts(target.replay, scene.home, project);

  let session_id = randomUUID();
  let turnOver = false;
  let stopWasRefused = false;
  try {
    for (const [at, step] of steps.entries()) {
      index = at;
      const played = recording.steps[at] as Played;
      if (turnOver && (step.kind === 'tool' || step.kind === 'stop')) continue;
      const stop_hook_active = step.kind === 'stop' && stopWasRefused;
      const note = (happening: Happening) => transcribe(session_id, happening);
      const fire: Player['fire'] = (event, fields) => {
        const isFork = event === 'SessionStart' && fields.source === 'fork';
        if (isFork || (step.kind === 'start' && /startup|clear/.test(fields.source))) session_id = randomUUID();
        note({ kind: 'start' });
        const payload = step.number && own?.event === event ? own.payload : undefined;
        return player.fire(event, { session_id, ...fields, ...(stop_hook_active && { stop_hook_active }) }, payload);
      };
      const input = () => {
        trace.read(at);
        return rewrittenInput(step, played.runs);
      };
      const turn = { fire, call: player.call, asks, title: target.host.title, tools, note, input };
      const { clues = [], ...outcome } = await (step.kind === 'tool' ? playCall : playEvents)(step, turn);
      Object.assign(played, outcome).clues.push(...clues);
      if (started) await waitForBackground(target.plugin, scene.root);
      started = false;
      trace.read(at);
      const { refused, halted } = played.effects ?? {};
      if (step.kind !== 'event' && step.kind !== 'tool') stopWasRefused = step.kind === 'stop' && Boolean(refused);
      if (step.kind !== 'event')
        turnOver = Boolean(halted || (step.kind === 'stop' ? !refused : step.kind === 'prompt' && refused));
    }
  } finally {
    await tools.close();
    await player.close?.();
  }
  return recording;
}

/** Any step but a tool call. */
async function playEvents(step: CaseStep, turn: Turn): Promise<Partial<Played>> {
  let effects: Effects | undefined = step.kind === 'event' ? undefined : mergeEffects();
  for (const [event, { tool_input = {}, ...fields }] of eventsOf(step)) {
    if (isToolEvent(event)) {
      fields.output ??= asText(fields.tool_response) ?? asObject(fields.tool_response).stdout ?? fields.error ?? '';
      fields.call = turn.call(String(fields.tool_name), tool_input);
      if (!fields.call) return { skipped: `${turn.title} has no ${fields.tool_name} tool` };
    }
    if (event === 'Stop') turn.note({ kind: 'answer', text: String(fields.last_assistant_message) });
    const next = await turn.fire(event, fields);
    if (next) effects = mergeEffects(effects, next);
    // A prompt enters the transcript only once its hooks have let it through.
    if (event === 'UserPromptSubmit' && !next?.refused) turn.note({ kind: 'prompt', text: String(fields.prompt) });
    if (event === 'Stop' && next?.refused) turn.note({ kind: 'feedback', text: next.model.join('\n') });
    if (next?.env) turn.tools.variables = next.env;
    if (next?.refused) break;
  }
  return effects ? { effects } : { skipped: `${turn.title} has no such event` };
}

/** A tool call: the hooks before it, the tool unless they refuse, and the hooks after it. */
async function playCall(step: CaseStep, turn: Turn): Promise<Partial<Played>> {
  const asked = turn.call(step.value, step.input);
  if (!asked) return { skipped: `${turn.title} has no ${step.value} tool` };
  const noted = {
    id: `call_${randomUUID().slice(0, 8)}`,
    call: asked,
    asClaude: { name: step.value, input: step.input },
  };
  let call: HostCall = asked;
  let effects = mergeEffects();
  const fire = async ([event, { tool_input, ...fields }]: StepEvent, more = {}) => {
    const next = await turn.fire(event, isToolEvent(event) ? { ...fields, ...more, call } : fields);
    effects = mergeEffects(effects, next);
    if (next?.input) call = { ...call, input: next.input };
  };
  const native = (input: Json) => turn.call(step.value, input)?.input;
  const took = (input: Json) => holds(call.input, native(input), native(step.input));

  turn.note({ kind: 'call', ...noted });
  const [before, request, notice] = eventsOf(step) as [StepEvent, StepEvent, StepEvent];
  const mustAsk = () => effects.asked || (turn.asks && !effects.allowed && !NEVER_ASKED.includes(step.value));
  await fire(before);
  // Where nothing needs permission, it is up to the host whether it fires this.
  if (!effects.refused && !effects.asked && (!turn.asks || mustAsk())) await fire(request);
  // The user refuses whatever they are asked.
  const declined = !effects.refused && mustAsk();
  if (declined) await fire(notice);
  if (effects.refused || declined) {
    const output = effects.model.join('\n');
    turn.note({ kind: 'result', ...noted, text: output, failed: true });
    return { effects: mergeEffects(effects, { asked: declined, output }), took };
  }

  const { output, failed, originalFile, wrote, clue } = await turn.tools.use(
    step,
    effects.input ? turn.input() : step.input,
    call,
  );
  for (const after of eventsOf({ ...step, output, fails: failed }).slice(3))
    await fire(after, originalFile === undefined ? {} : { originalFile });
  effects.output ??= output;
  turn.note({ kind: 'result', ...noted, text: effects.output, original: output, failed });
  return { effects, took, wrote, clues: clue ? [clue] : [] };
}

/** A script's rewrite replaces the input, so a key that it does not change may be gone. */
const holds = (actual: Json, wanted: Json, original: Json): boolean =>
  Object.entries(wanted ?? {}).every(
    ([key, value]) => value === undefined || isGivenAs(actual?.[key] ?? original?.[key], value),
  );
