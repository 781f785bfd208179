import { mcpToolOf } from '../../adapter/harness/real/steps.ts';
import type { Plugin } from '../../model/plugin.ts';
import type { CaseStep } from './types.ts';

/** The plugin's own server that a step calls, if it calls one. */
export function ownServerOf({ kind, value }: CaseStep, { meta }: Plugin): string | undefined {
  const called = kind === 'tool' ? mcpToolOf(value) : undefined;
  return called?.plugin === meta.name ? called.server : undefined;
}

/** A step that says how its call goes needs no server. */
export const givesResult = ({ output, fails }: CaseStep): boolean => output !== undefined || fails !== undefined;

/**
 * The servers that these steps really call. One that is bundled from the registry needs nothing else to start. Any
 * other may need the network or act on a real service, so it starts only for a step that expects its output.
 * A sample must be harmless, so it starts none.
 */
export function liveServers(steps: CaseStep[], plugin: Plugin): Set<string> {
  const servers = steps.flatMap((step) => {
    const server = !step.number || givesResult(step) ? undefined : ownServerOf(step, plugin);
    return server && (Object.hasOwn(plugin.mcp, server) || step.expect?.output !== undefined) ? [server] : [];
  });
  return new Set(servers);
}
