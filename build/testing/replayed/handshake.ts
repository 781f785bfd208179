import { mcpServersOf, ROOT_PLACEHOLDER } from '../../adapter/components.ts';
import type { ServerLaunch } from '../../adapter/harness/replay/types.ts';
import { asObject, someString } from '../../model/json.ts';
import { liveServers } from '../cases/servers.ts';
import type { Case } from '../cases/types.ts';
import { resultOf } from '../play-case.ts';
import { prepare } from '../prepare.ts';
import { findExecutable } from '../real/executable.ts';
import type { CaseResult, Engine, TestTarget } from '../types.ts';
import { connectServer } from './mcp-client.ts';

/** The plugin's servers on this host that none of the cases starts. */
export function untriedServers({ plugin, host }: TestTarget, cases: Case[]): string[] {
  const tried = new Set(cases.flatMap(({ steps, skip }) => (skip?.[host.name] ? [] : [...liveServers(steps, plugin)])));
  const all = host.spec.components.mcp ? Object.keys(mcpServersOf(plugin, host.name)) : [];
  return all.filter((name) => !tried.has(name));
}

/** Starts a server from an installed copy, as the host would, and has it list its tools. */
export async function shakeHands(server: string, target: TestTarget, engine: Engine): Promise<CaseResult> {
  const { plugin, host, replay } = target;
  const derived: Case = { name: `the MCP server ${server} answers`, steps: [], copies: ['plugin'] };
  const began = Date.now();
  const conclude = (outcome: Parameters<typeof resultOf>[3]) => resultOf(derived, target, began, outcome);
  const { command, args, cwd, url } = asObject(mcpServersOf(plugin, host.name)[server]);
  if (!someString([command, args, cwd], (text) => text.includes(ROOT_PLACEHOLDER)))
    return conclude({ skips: [`${url ?? command} is not part of the plugin, so only a case starts it`] });

  const scene = await engine.open(target);
  const { root, env } = await prepare(derived, target, scene);
  const ignore = () => {};
  const { home, project } = scene;
  const player = replay.open({
    root,
    env,
    home,
    project,
    plugin: plugin.meta.name,
    asks: false,
    problem: ignore,
    ran: ignore,
  });
  let launch: ServerLaunch | undefined;
  try {
    launch = (await player.servers?.())?.[server];
    await (await connectServer(server, launch, env)).close();
    return conclude({});
  } catch (cause) {
    const lacking = launch && whatItLacks(launch, server, target, env.PATH);
    return conclude(
      lacking ? { skips: [lacking] } : { failures: [{ text: `${host.title}: ${(cause as Error).message}` }] },
    );
  } finally {
    await player.close?.();
    await scene.close();
  }
}

/** What a server that did not start may have missed, through no fault of the plugin. */
function whatItLacks(
  launch: ServerLaunch,
  server: string,
  { plugin, host }: TestTarget,
  searchPath?: string,
): string | undefined {
  const [program = ''] = 'argv' in launch ? launch.argv : [];
  if (!program.includes('/') && !findExecutable(program, searchPath)) return `\`${program}\` is not on PATH`;
  const settings = JSON.stringify(mcpServersOf(plugin, host.name)[server]);
  const variable = /\$\{(?!CLAUDE_(?:PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR)\})([\w.]+)\}/.exec(settings)?.[1];
  return variable && `it did not start without ${variable}, so it needs a case that gives that`;
}
