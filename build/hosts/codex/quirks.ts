import { decodePatch, type PatchDialect } from '../../adapter/protocol/patch.ts';
import { protocolWith } from '../../adapter/protocol/protocol.ts';
import { claudeReply } from '../../adapter/protocol/reply.ts';
import { shellResult } from '../../adapter/protocol/tool-call.ts';
import { asObject, asText } from '../../model/json.ts';

export const PATCH_TOOL = 'apply_patch';
/** To Codex, unlike JavaScript, U+0085 is white space and U+FEFF is not. A path keeps its leading spaces. */
const PATCH_DIALECT: PatchDialect = {
  trim: (line) => line.replace(/^\p{White_Space}+|(?<!\p{White_Space})\p{White_Space}+$/gu, ''),
  path: (text) => text,
};

export const protocol = protocolWith({
  events: {
    PostToolUse: ({ tool_response }, isShell) =>
      isShell && typeof tool_response === 'string' ? shellResult(tool_response) : {},
  },

  toolCall({ base, tool, args, absolute, byTable }) {
    if (tool !== PATCH_TOOL) return byTable(args);
    const { toNative, ...decoded } = decodePatch(base, asText(asObject(args).command) ?? '', absolute, PATCH_DIALECT);
    return { ...decoded, toNative: toNative && ((inputs) => ({ command: toNative(inputs) })) };
  },

  // Codex turns hyphens into underscores, so Claude's name may have either.
  mcpNames(native, { plugin, mcpServers }) {
    const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(native) ?? [];
    if (!server || !tool) return [];
    const own = mcpServers.filter((name) => name.replace(/\W/g, '_') === server);
    const spellings = (name: string) => [...new Set([name, name.replaceAll('_', '-')])];
    const servers = [...own.map((name) => `plugin_${plugin}_${name.replace(/[^\w-]/g, '_')}`), ...spellings(server)];
    return servers.flatMap((each) => spellings(tool).map((name) => `mcp__${each}__${name}`));
  },

  encode(native, { output, ...reply }) {
    // A block's reason becomes the whole result. It is the one answer that hides the output in code mode too.
    if (output !== undefined) return claudeReply(native, { ...reply, deny: output.trim() ? output : '(no output)' });
    // Codex takes a rewrite only beside `allow`, which skips no approval on PreToolUse.
    return claudeReply(
      native,
      native === 'PreToolUse' && reply.input !== undefined ? { ...reply, allow: true } : reply,
    );
  },
});
