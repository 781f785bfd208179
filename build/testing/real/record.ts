import { mcpToolOf } from '../../adapter/harness/real/steps.ts';
import { matches } from '../../model/matcher.ts';
import { waitForBackground } from '../background.ts';
import type { CaseStep } from '../cases/types.ts';
import { dueOn } from '../judge/steps.ts';
import { followTrace } from '../trace.ts';
import type { CaseSession, Played, Recording, TestTarget } from '../types.ts';
import { asDriverSteps, outOfReach } from './driver-steps.ts';
import { readEffects } from './effects.ts';
import { DEFAULT_TIMEOUT_MS } from './sandbox.ts';
import { arrangeServers, placeProgram } from './stand-ins.ts';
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
  const played = steps.map(
    (step): Played => ({ runs: [], clues: [], skipped: obstacle(step), missed: isMissed(step, target) }),
  );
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

  arrangeServers(session, target, workspace);
  for (const [number, indexes] of conversations(steps).entries()) {
    const script = indexes.flatMap((index) => {
      const step = steps[index] as CaseStep;
      return played[index]?.skipped ? [] : asDriverSteps(step).map((each) => ({ each, index }));
    });
    const indexOf = (at: number) => script[Math.max(0, at)]?.index as number;
    const transcript = await workspace.session({
      steps: script.map(({ each }) => each),
      plugins: [...(root ? [root] : []), ...otherPlugins],
      trustProject: true,
      defaultModel: true,
      returning: number > 0,
      permissions: asks ? 'ask' : 'granted',
      env,
      timeoutMs: DEFAULT_TIMEOUT_MS + STEP_MS * script.length,
      tap: target.entries.some(({ kind }) => kind === 'direct') ? placeProgram('tap.sh', workspace) : undefined,
      // Claude asks the user while its PermissionRequest hooks still run, and takes the first answer.
      lingers: target.plugin.hooks.some(
        ({ event, matcher }) =>
          event === 'PermissionRequest' || (event === 'Notification' && matches(matcher, 'permission_prompt')),
      ),
      watchesEnd: indexes.some((index) => steps[index]?.kind === 'end'),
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
      if (target.replay.unknownTool?.test(result.effects?.output ?? '') && mcpToolOf(step.value))
        problems.push(`it did not offer ${step.value}. Its server did not start, or has no such tool`);
      const unheard = step.kind === 'prompt' && steps[index - 1]?.kind === 'start' && result.effects?.refused;
      if (unheard) (played[index - 1]?.hidden ?? {}).context = 'the first prompt never reached the model';
    }
  }
  // Each case has another scratch folder, and its name would make the same complaint look new.
  const said = [...new Set(problems.map((text) => (root ? text.replaceAll(`${root}/`, '') : text)))];
  const isHarmless = (text: string) => target.replay.mereWarning?.test(text);
  return { steps: played, problems: said.filter((text) => !isHarmless(text)), warnings: said.filter(isHarmless) };
}

/** Whether some hook would have run on a step that cannot be played. */
const isMissed = (step: CaseStep, { driver, plugin }: TestTarget) =>
  driver !== undefined &&
  outOfReach(step, driver, plugin.meta.name) !== undefined &&
  dueOn(step, plugin.hooks).length > 0;

/** The steps' indexes, split at each new session. */
function conversations(steps: CaseStep[]): number[][] {
  const groups: number[][] = [];
  for (const [index, { kind, value }] of steps.entries()) {
    if (kind === 'start' && value === 'startup') groups.push([]);
    groups.at(-1)?.push(index);
  }
  return groups;
}
