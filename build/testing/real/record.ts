import fs from 'node:fs';
import { mcpToolOf } from '../../adapter/harness/real/steps.ts';
import type { ScriptedStep } from '../../adapter/harness/real/types.ts';
import { matches } from '../../model/matcher.ts';
import { waitForBackground } from '../background.ts';
import type { CaseStep } from '../cases/types.ts';
import { followTrace } from '../trace.ts';
import type { CaseSession, Played, Recording, TestTarget } from '../types.ts';
import { readEffects } from './effects.ts';
import { DEFAULT_TIMEOUT_MS } from './sandbox.ts';
import { addMcpServers, placeProgram } from './stand-ins.ts';
import type { Workspace } from './workspace.ts';

const STEP_MS = 10_000;

/** Plays the steps in the real host, and reads from the trace and the transcript what came of each. */
export async function recordSession(
  session: CaseSession,
  target: TestTarget,
  workspace: Workspace,
  obstacle: (step: CaseStep) => string | undefined,
  otherPlugins: string[],
): Promise<Recording> {
  const { steps, root, env, asks } = session;
  const played = steps.map((step): Played => ({ runs: [], clues: [], skipped: obstacle(step) }));
  const problems: string[] = [];
  const trace = followTrace(session, played, target);
  const reached = new Set<number>();
  let during = 0;
  const moveTo = (index: number) => {
    trace.read(during);
    during = index;
    reached.add(index);
  };
  const settle = () => waitForBackground(target.plugin, workspace.root);

  addMcpServers(steps, target, workspace);
  for (const indexes of conversations(steps)) {
    const script = indexes.flatMap((index) => {
      const step = steps[index] as CaseStep;
      const readFirst = target.driver.readsFirst && needsRead(step);
      return played[index]?.skipped ? [] : asDriverSteps(step, readFirst).map((each) => ({ each, index }));
    });
    const indexOf = (at: number) => script[Math.max(0, at)]?.index as number;
    const transcript = await workspace.session({
      steps: script.map(({ each }) => each),
      plugins: [...(root ? [root] : []), ...otherPlugins],
      trustProject: true,
      defaultModel: true,
      permissions: asks ? 'ask' : 'granted',
      env,
      timeoutMs: DEFAULT_TIMEOUT_MS + STEP_MS * script.length,
      tap: target.entries.some(({ kind }) => kind === 'direct') ? placeProgram('tap.sh', workspace) : undefined,
      // Claude asks the user while its PermissionRequest hooks still run, and takes the first answer.
      lingers: target.plugin.hooks.some(
        ({ event, matcher }) =>
          event === 'PermissionRequest' || (event === 'Notification' && matches(matcher, 'permission_prompt')),
      ),
      beforeTurn: settle,
      onStep: (at) => moveTo(indexOf(at)),
    });
    await settle();
    moveTo(indexes.at(-1) as number);

    problems.push(...transcript.problems);
    if (transcript.timedOut) problems.push(`it did not finish in ${Math.round(transcript.ms / 1000)} s`);
    else if (transcript.exitCode !== 0 && !transcript.requests.length && !played.some(({ runs }) => runs.length))
      problems.push(`it exited with ${transcript.exitCode}. ${transcript.stderr.trim().slice(-500)}`);
    for (const index of indexes) {
      const [step, result] = [steps[index] as CaseStep, played[index] as Played];
      const happened = !result.skipped && (reached.has(index) || step.kind === 'start' || step.kind === 'end');
      const isOwn = (at: number) => indexOf(at) === index;
      if (happened) Object.assign(result, readEffects(step, result, transcript, isOwn, asks, target));
      const unheard = step.kind === 'prompt' && steps[index - 1]?.kind === 'start' && result.effects?.refused;
      if (unheard) (played[index - 1]?.hidden ?? {}).context = 'the first prompt never reached the model';
    }
  }
  return { steps: played, problems: [...new Set(problems)] };
}

/** What the user or the scripted model does for a step. */
export function asDriverSteps({ kind, value, input }: CaseStep, readFirst = false): ScriptedStep[] {
  if (kind === 'prompt') return [{ prompt: value }];
  if (kind === 'stop') return [{ say: value || 'done' }];
  if (kind === 'start') return value === 'startup' ? [] : [{ [value]: true } as ScriptedStep];
  if (kind === 'event' && value === 'StopFailure' && (input.error ?? 'unknown') === 'unknown')
    return [{ prompt: 'go' }, { apiError: true }];
  const mcp = kind === 'tool' && mcpToolOf(value);
  if (mcp) return [{ mcp, input }];
  const read = { tool: 'Read', input: { file_path: input.file_path } };
  return kind === 'tool' ? ([...(readFirst ? [read] : []), { tool: value, input }] as ScriptedStep[]) : [];
}

const needsRead = ({ kind, value, input }: CaseStep) =>
  kind === 'tool' && (value === 'Edit' || (value === 'Write' && fs.existsSync(String(input.file_path))));

/** The steps' indexes, split at each new session. */
function conversations(steps: CaseStep[]): number[][] {
  const groups: number[][] = [];
  for (const [index, { kind, value }] of steps.entries()) {
    if (kind === 'start' && value === 'startup') groups.push([]);
    groups.at(-1)?.push(index);
  }
  return groups;
}
