import { rpcClient } from '../../adapter/harness/real/connections.ts';
import { textsOf } from '../../adapter/harness/real/model-server.ts';
import { startProcess } from '../../adapter/harness/real/process.ts';
import type { Json, ServerLaunch } from '../../adapter/harness/replay/types.ts';

/** As long as Claude waits for a server to start. A call gets the same. */
const ANSWER_MS = 30_000;
const EXIT_MS = 1000;

export interface McpClient {
  /** Throws if the server has no such tool, or does not answer. */
  call(tool: string, input: Json): Promise<{ output: string; failed: boolean }>;
  close(): Promise<unknown>;
}

/** Starts a server and shakes hands with it. Throws, with the end of its stderr, if that fails. */
export async function connectServer(
  name: string,
  launch: ServerLaunch | undefined,
  sessionEnv: Record<string, string>,
): Promise<McpClient> {
  if (!launch) throw new Error(`the built plugin has no MCP server ${name}`);
  if ('url' in launch) throw new Error(`the MCP server ${name} is remote, so give the step an \`output\` of its own`);
  const env = launch.isolated ? launch.env : { ...sessionEnv, ...launch.env };
  const server = startProcess(launch.argv as [string, ...string[]], Infinity, { cwd: launch.cwd, env });
  const errors: string[] = [];
  const send = rpcClient(server, errors, () => ({}));

  /** Kills the server if `work` takes too long, which ends the work too. */
  async function within<T>(ms: number, work: Promise<T>): Promise<T> {
    const timer = setTimeout(server.kill, ms);
    return work.finally(() => clearTimeout(timer));
  }
  const close = () => within(EXIT_MS, server.finish());

  async function ask(method: string, params?: Json): Promise<Json> {
    const result = await within(ANSWER_MS, send(method, params));
    if (result) return result;
    const refusal = errors.pop();
    if (refusal && method === 'tools/call') return { content: refusal, isError: true };
    const { stderr } = await close();
    throw new Error(`the MCP server ${name} did not answer ${method}. ${refusal ?? stderr.trim().slice(-1000)}`.trim());
  }

  const clientInfo = { name: 'hookwright', version: '0' };
  const { capabilities } = await ask('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  server.send({ jsonrpc: '2.0', method: 'notifications/initialized' });
  const tools: string[] = [];
  for (let page: Json = capabilities?.tools && {}; page; ) {
    const { tools: listed = [], nextCursor } = await ask('tools/list', page);
    tools.push(...listed.map((tool: Json) => tool.name));
    page = nextCursor && nextCursor !== page.cursor && { cursor: nextCursor };
  }

  return {
    close,
    async call(tool, input) {
      if (!tools.includes(tool))
        throw new Error(`the MCP server ${name} has no tool ${tool}. It has: ${tools.join(', ') || 'none'}`);
      const { content, isError } = await ask('tools/call', { name: tool, arguments: input });
      return { output: textsOf(content).join('\n'), failed: isError === true };
    },
  };
}
