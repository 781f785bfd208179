import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { replaceServers } from '../../adapter/harness/plugin-servers.ts';
import { mcpToolOf } from '../../adapter/harness/real/steps.ts';
import { packageText } from '../../plan/templates.ts';
import { liveServers } from '../cases/servers.ts';
import type { CaseSession, TestTarget } from '../types.ts';
import type { Workspace } from './workspace.ts';

/** Copies one of our programs to where an isolated host can see it. */
export function placeProgram(name: string, { root }: Workspace): string {
  const file = path.join(root, name);
  fs.writeFileSync(file, packageText(`templates/testing/${name}`), { mode: 0o755 });
  return file;
}

/**
 * Gives the host a stand-in for each server that the steps call, unless they mean the real one. The plugin's other
 * servers are left off: one that needs the network would hold up the session, and fail it.
 */
export function arrangeServers(
  { steps, root }: CaseSession,
  { replay, plugin }: TestTarget,
  workspace: Workspace,
): void {
  const calls = steps.flatMap((step) => {
    const mcp = step.kind === 'tool' && mcpToolOf(step.value);
    return mcp ? [{ ...mcp, input: step.input, output: step.output, fails: step.fails }] : [];
  });
  const callsTo = (server: string, owner?: string) =>
    calls.filter((call) => call.server === server && call.plugin === owner);
  const standIn = (own: typeof calls) => {
    // In a file, since a host would fill in what looks like a variable in an argument.
    const file = path.join(workspace.root, `calls-${randomUUID()}.json`);
    fs.writeFileSync(file, JSON.stringify(own));
    return { command: process.execPath, args: [placeProgram('mcp.mjs', workspace), file] };
  };

  const others = [...new Set(calls.flatMap((call) => (call.plugin ? [] : call.server)))];
  if (others.length)
    replay.addMcpServers?.(workspace.home, Object.fromEntries(others.map((name) => [name, standIn(callsTo(name))])));
  const live = liveServers(steps, plugin);
  if (!root) return;
  replaceServers(root, replay.serverFiles ?? [], (name, server) => {
    if (live.has(name)) return server;
    const own = callsTo(name, plugin.meta.name);
    return own.length ? standIn(own) : undefined;
  });
}
