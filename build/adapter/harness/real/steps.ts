import { resolve } from 'node:path';
import type {
  CallStep,
  Driver,
  McpTool,
  ModelStep,
  NativeCall,
  NativeTools,
  ScriptedSession,
  ScriptedStep,
  UserAction,
  UserStep,
} from './types.ts';

/** One action of the user, and the model's replies to it, each with its index in the session's steps. */
export interface ScriptedTurn {
  action: UserAction;
  index: number;
  replies: { step: ModelStep; index: number }[];
}

/** Why the host cannot run this session; empty if it can. */
export function obstacles(driver: Driver, session: Pick<ScriptedSession, 'steps' | 'permissions'>): string[] {
  const reasons = everyStep(session.steps).map((step) => {
    if ('compact' in step) return driver.lacks?.compact;
    if ('clear' in step) return driver.lacks?.clear;
    const tool = 'tool' in step ? step.tool : (['mcp', 'patch'] as const).find((key) => key in step);
    return tool && !driver.tools[tool] ? `${driver.name} has no ${tool} tool` : undefined;
  });
  reasons.push(driver.conflict?.(everyStep(session.steps)));
  if (session.permissions === 'ask') reasons.push(driver.lacks?.ask);
  return [...new Set(reasons.filter((reason) => reason !== undefined))];
}

/** The steps, and those of their subagents. */
export function everyStep(steps: ScriptedStep[]): ScriptedStep[] {
  return steps.flatMap((step) => [step, ...everyStep(('steps' in step && step.steps) || [])]);
}

/** The turns of each start of the host. */
export function splitSteps(steps: ScriptedStep[]): ScriptedTurn[][] {
  let turns: ScriptedTurn[] = [];
  const launches = [turns];
  const add = (action: UserAction, index: number) => {
    const turn: ScriptedTurn = { action, index, replies: [] };
    turns.push(turn);
    return turn;
  };
  // Most hosts run no hook of a new or resumed session until its first prompt.
  const prompted = (index: number) => {
    const last = turns.at(-1);
    return last && 'prompt' in last.action ? last : add({ prompt: 'go' }, index);
  };
  for (const [index, step] of steps.entries()) {
    if (!isUserStep(step)) prompted(index - 1).replies.push({ step, index });
    else if ('resume' in step) {
      if (!turns.length) prompted(index - 1);
      turns = [];
      launches.push(turns);
    } else {
      if (index === 0 && !('prompt' in step)) prompted(-1);
      add(step, index);
    }
  }
  prompted(steps.length - 1);
  return launches;
}

/** The step as the host's own tool call. `obstacles` has ruled out tools that the host lacks. */
export function nativeCall(tools: NativeTools, step: CallStep, project: string): NativeCall {
  if ('native' in step) return { name: step.native, input: step.input, namespace: step.namespace };
  const all = tools as Required<typeof tools>;
  if ('patch' in step) return all.patch(step.patch);
  if ('mcp' in step) return all.mcp(step.mcp, step.input);
  const absolute = 'file_path' in step.input && { file_path: resolve(project, step.input.file_path) };
  return all[step.tool]({ ...step.input, ...absolute } as never);
}

/** For a driver's `tools`: the host's tool of this name takes Claude's arguments as they are. */
export const toolNamed =
  (name: string) =>
  (input: unknown): NativeCall => ({ name, input });

/** Takes apart Claude's name for an MCP tool. */
export function mcpToolOf(name = ''): McpTool | undefined {
  const [, plugin, server, tool] = /^mcp__(?:plugin_([a-z0-9-]+)_)?(.+?)__(.+)$/.exec(name) ?? [];
  return server && tool ? { plugin, server, tool } : undefined;
}

/** Whether any of the steps calls one of these Claude tools. */
export function callsAny(steps: ScriptedStep[], tools: string[]): boolean {
  return steps.some((step) => 'tool' in step && tools.includes(step.tool));
}

function isUserStep(step: ScriptedStep): step is UserStep {
  return ['prompt', 'compact', 'clear', 'resume'].some((key) => key in step);
}
