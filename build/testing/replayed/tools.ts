import { startProcess } from '../../adapter/harness/real/process.ts';
import { mcpToolOf } from '../../adapter/harness/real/steps.ts';
import type { HostCall, Player, Stage } from '../../adapter/harness/replay/types.ts';
import type { JsonObject } from '../../model/hook.ts';
import type { Plugin } from '../../model/plugin.ts';
import { givesResult, liveServers, ownServerOf } from '../cases/servers.ts';
import type { CaseStep } from '../cases/types.ts';
import { type FileToolResult, useFileTool } from './file-tools.ts';
import { connectServer, type McpClient } from './mcp-client.ts';

const PROBE_MS = 60_000;

export interface ToolResult extends FileToolResult {
  output: string;
  failed: boolean;
}

export interface Tools {
  /** The variables that the session's start gave to shell commands. */
  variables: Record<string, string>;
  /** `input` has Claude's keys and `call` the host's. Both are as the hooks left them. */
  use(step: CaseStep, input: JsonObject, call: HostCall): Promise<ToolResult>;
  close(): Promise<unknown>;
}

/** The tools of a replayed session. File tools and the plugin's servers work. Any other gives what its step says. */
export function openTools(steps: CaseStep[], plugin: Plugin, player: Player, stage: Stage, scratch: string): Tools {
  const live = liveServers(steps, plugin);
  const clients = new Map<string, Promise<McpClient>>();

  async function callServer(name: string, tool: string, input: JsonObject): Promise<ToolResult> {
    const client = clients.get(name) ?? connectServer(name, (await player.servers?.())?.[name], stage.env);
    clients.set(name, client);
    try {
      return await (await client).call(tool, input);
    } catch (cause) {
      stage.problem((cause as Error).message);
      return { output: (cause as Error).message, failed: true };
    }
  }

  const tools: Tools = {
    variables: {},
    async use(step, input, call) {
      const server = ownServerOf(step, plugin);
      if (server && live.has(server) && !givesResult(step))
        return callServer(server, mcpToolOf(step.value)?.tool as string, input);
      if (step.probe) {
        const options = { cwd: stage.project, env: { ...stage.env, ...tools.variables } };
        await startProcess(['/bin/bash', '-c', call.input.command], Date.now() + PROBE_MS, options).finish();
      }
      const done = step.fails ? {} : useFileTool(step.value, input, scratch);
      return { ...done, output: step.output ?? done.output ?? '', failed: step.fails === true };
    },
    close: () => Promise.allSettled([...clients.values()].map(async (client) => (await client).close())),
  };
  return tools;
}
