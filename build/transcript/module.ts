import { asText } from '../model/json.ts';
import type { Decoding, Protocol } from '../model/protocol.ts';
import type { ToolCall } from '../model/tools.ts';
import type { TranscriptModule, TranscriptSource } from '../model/transcript.ts';
import { sleep } from '../util/builtins.ts';
import { linesFromEnd } from '../util/json-lines.ts';
import { updateClaudeFile } from './claude-file.ts';
import { type CallRecord, recordsFromEnd, type TranscriptFormat } from './format.ts';
import { type DecodeCall, entriesOf, transcriptOf } from './transcript.ts';

const MAX_WAIT_MS = 1000;
const POLL_MS = 5;

/** What a plugin's `transcript.cjs` exports, for one host. `decoding` must cover the host's event for PreToolUse. */
export function transcriptModule(
  format: TranscriptFormat,
  protocolOf: (decoding: Decoding) => Protocol,
  decoding: Decoding,
): TranscriptModule {
  const protocol = protocolOf(decoding);
  return {
    openTranscript(source) {
      const file = source.input.transcript_path;
      if (!file) return transcriptOf(() => []);
      waitUntilWritten(file, source, format);
      const decodeCall = callDecoder(protocol, decoding, source);
      return transcriptOf(() => entriesOf(recordsFromEnd(linesFromEnd(file), format), decodeCall));
    },
    claudeTranscriptFile(source, dir) {
      const { transcript_path: file, tool_name } = source.input;
      if (!file) return undefined;
      // A script gets its copy even if it only may read it, which is not worth a wait at each tool call.
      if (tool_name === undefined) waitUntilWritten(file, source, format);
      return updateClaudeFile(file, dir, source.input, format, callDecoder(protocol, decoding, source));
    },
  };
}

function waitUntilWritten(file: string, { raw }: TranscriptSource, format: TranscriptFormat): void {
  const deadline = Date.now() + MAX_WAIT_MS;
  while (format.isBehind?.(file, raw) && Date.now() < deadline) sleep(POLL_MS);
}

/** Passes a logged call through the decoder of hooks' input, so that a transcript and a guard see the same call. */
function callDecoder(
  protocol: Protocol,
  { fields = {}, natives = {} }: Decoding,
  source: TranscriptSource,
): DecodeCall {
  const { cwd: cwdKey = 'cwd', tool_name: nameKey = 'tool_name', tool_input: inputKey = 'tool_input' } = fields;
  const native = Object.keys(natives).find((name) => natives[name]?.event === 'PreToolUse') ?? 'PreToolUse';
  // The input's folder may be that of one command.
  const cwd = asText(source.raw[cwdKey]) ?? source.input.cwd;
  const context = { plugin: source.plugin, mcpServers: source.mcpServers, isStopFeedback: () => false };

  const inputsOf = ({ tool, args, payload }: CallRecord) => {
    try {
      const [decoded] = protocol.decode(
        native,
        { ...payload, [cwdKey]: cwd, [nameKey]: tool, [inputKey]: args },
        context,
      );
      return decoded?.parts.map(({ input }) => input) ?? [];
    } catch {
      // The model may have sent arguments that the host could not read either.
      return [{ tool_name: tool, tool_input: {}, shell: undefined }];
    }
  };
  return (call) =>
    inputsOf(call).map(({ tool_name, tool_input, shell }, index) => ({
      ...({ tool_name, tool_input, ...(shell ? { shell } : {}) } as ToolCall),
      tool_use_id: index ? `${call.id}_${index}` : call.id,
    }));
}
