import { mcpToolOf } from '../../adapter/harness/real/steps.ts';
import type { Driver, ScriptedStep } from '../../adapter/harness/real/types.ts';
import type { CaseStep } from '../cases/types.ts';

/** The tools that each driver knows the host's own call for, if it has one. */
const COMMON_TOOLS = ['Bash', 'Write', 'Edit', 'Read', 'Glob', 'Grep', 'Agent'];

/** What the user or the scripted model does for a step. */
export function asDriverSteps({ kind, value, input }: CaseStep): ScriptedStep[] {
  if (kind === 'prompt') return [{ prompt: value }];
  if (kind === 'stop') return [{ say: value || 'done' }];
  if (kind === 'start') return value === 'startup' ? [] : [{ [value]: true } as ScriptedStep];
  if (kind === 'event' && value === 'StopFailure' && (input.error ?? 'unknown') === 'unknown')
    return [{ prompt: 'go' }, { apiError: true }];
  if (kind !== 'tool') return [];
  const mcp = mcpToolOf(value);
  if (mcp) return [{ mcp, input }];
  return [COMMON_TOOLS.includes(value) ? ({ tool: value, input } as ScriptedStep) : { native: value, input }];
}

/** Why a headless session cannot have this step, although a user's session might. */
export function outOfReach(step: CaseStep, { plainTools = [] }: Driver, plugin: string): string | undefined {
  const { kind, value } = step;
  if (kind === 'event' && !asDriverSteps(step).length && !comesAnyway(step))
    return `a headless session cannot bring about this ${value} event`;
  const mcp = mcpToolOf(value);
  const isCallable = mcp ? (mcp.plugin ?? plugin) === plugin : [...COMMON_TOOLS, ...plainTools].includes(value);
  return kind === 'tool' && !isCallable ? `the scripted model cannot call ${value}` : undefined;
}

/** Every session brings these, unless a case has chosen their fields. */
const comesAnyway = ({ value, input, number }: CaseStep) =>
  !number && (value === 'MessageDisplay' || (value === 'InstructionsLoaded' && input.load_reason === 'session_start'));
