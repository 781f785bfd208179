import { decodePatch } from '../../adapter/protocol/patch.ts';
import { protocolWith } from '../../adapter/protocol/protocol.ts';
import { replyText } from '../../adapter/protocol/reply.ts';
import { shellResult, toolFailure } from '../../adapter/protocol/tool-call.ts';
import { asObject, asText } from '../../model/json.ts';
import { type McpTool, plainName } from './mcp-tools.ts';
import { PATCH_DIALECT } from './patch.ts';

export const PATCH_TOOL = 'apply_patch';

export const protocol = protocolWith({
  events: {
    PostToolUse({ output }, isShell) {
      return { output, ...(isShell ? shellResult(printedIn(output)) : { tool_response: output }) };
    },
    PostToolUseFailure({ output, exitCode }) {
      return { output, ...(exitCode ? shellResult(printedIn(output), Number(exitCode)) : toolFailure(output)) };
    },
  },

  toolCall({ base, tool, args, absolute, byTable }) {
    if (tool !== PATCH_TOOL) return byTable(args);
    const { toNative, ...decoded } = decodePatch(base, asText(asObject(args).patchText) ?? '', absolute, PATCH_DIALECT);
    return { ...decoded, toNative: toNative && ((inputs) => ({ patchText: toNative(inputs) })) };
  },

  mcpNames(_native, _context, { mcpTools = [] }) {
    return (mcpTools as McpTool[]).flatMap(({ plugin, server, tool }) => [
      ...(plugin ? [`mcp__plugin_${plugin}_${plainName(server)}__${tool}`] : []),
      `mcp__${plainName(server)}__${tool}`,
    ]);
  },

  // The other end is our own extension, which takes the reply as it is.
  encode: (_, reply) => replyText(reply),
});

const printedIn = (output: unknown) => (output === '(no output)' ? '' : String(output));
