import path from 'node:path';
import { obstacles } from '../../adapter/harness/real/steps.ts';
import type { Plugin } from '../../model/plugin.ts';
import { installCopy } from '../install.ts';
import type { Engine } from '../types.ts';
import { asDriverSteps, outOfReach } from './driver-steps.ts';
import { findExecutable } from './executable.ts';
import { installObserver } from './observer-plugin.ts';
import { recordSession } from './record.ts';
import { inSystem, SYSTEM_PATH } from './sandbox.ts';
import { type InstalledHost, openWorkspace } from './workspace.ts';

/** Plays cases inside a real host. Tools really run, in an isolation that only the scratch folder can be changed from. */
export function realEngine(installed: InstalledHost, { observed = false } = {}): Engine {
  const { driver } = installed;
  const obstacle: Engine['obstacle'] = (step, { host, replay, plugin }) => {
    const unreachable = outOfReach(step, driver, plugin.meta.name);
    if (unreachable) return unreachable;
    // The driver could turn such a tool on, but a hook that fires then would still not fire for users.
    const replaced = host.spec.unseen?.find(({ tools, instead }) => instead && tools?.includes(step.value));
    if (replaced && step.kind === 'tool')
      return `${host.title} does not offer ${step.value} by default, and uses ${replaced.instead}`;
    const [driven] = asDriverSteps(step).slice(-1);
    const program = step.mustRun && replay.toolPrograms?.[step.value];
    if (program && !inSystem(program)) return `${host.title} needs \`${program}\` for ${step.value}`;
    return driven && obstacles(driver, { steps: [driven] })[0];
  };
  return {
    obstacle,

    async open(target) {
      const folders = [path.dirname(process.execPath), ...interpreterFolders(target.plugin)];
      const workspace = await openWorkspace(installed, { path: folders });
      const { root, home, project, close } = workspace;
      return {
        root,
        home,
        project,
        close,
        path: [...new Set([...folders, ...SYSTEM_PATH])].join(path.delimiter),
        exec: (command, env) => workspace.exec(command, { env }),
        install: () => installCopy(target, root),
        async play(session) {
          const beside = observed ? [await installObserver(target.host, root)] : [];
          return recordSession(session, target, workspace, (step) => obstacle(step, target), beside);
        },
      };
    },
  };
}

/** Where the user has the interpreters that the system lacks. */
function interpreterFolders({ hooks }: Plugin): string[] {
  return hooks.flatMap(({ action }) => {
    const names = action.kind === 'script' ? action.interpreters.map(([name = '']) => name) : [];
    if (names.some(inSystem)) return [];
    return names.flatMap((name) => findExecutable(name) ?? []).map((file) => path.dirname(file));
  });
}
